"""Makes the services cheaper on two cores, without changing what they answer."""

import gc


def collect_garbage_less_often() -> None:
    """The services hold millions of long-lived objects, and the default scans them many times a request."""
    gc.set_threshold(50_000, 20, 100)


def load_relations_by_key() -> None:
    """Neutron spends half its time building SQL subqueries. Its later releases use "selectin" in their place."""
    from sqlalchemy.orm import RelationshipProperty, strategies

    RelationshipProperty.strategy_for(lazy="subquery")(strategies.SelectInLoader)
