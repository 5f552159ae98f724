"""Lets Octavia's real OVN provider run without OVN.

The provider's driver, which decides what the API accepts, stays as it is. Its helper,
which would program OVN, is replaced by one that reports every request as done.
"""

import ipaddress
import logging
import threading
import time
from typing import Any

from octavia.api.drivers.driver_agent import driver_updater
from octavia.db import api as db
from octavia.db import repositories
from ovn_octavia_provider import helper
from ovn_octavia_provider.common import clients

LOG = logging.getLogger(__name__)
REPOS = repositories.Repositories()
KINDS = {  # first word of a request's type: key in a status report, repository
    "lb": ("loadbalancers", REPOS.load_balancer),
    "listener": ("listeners", REPOS.listener),
    "pool": ("pools", REPOS.pool),
    "member": ("members", REPOS.member),
    "hm": ("healthmonitors", REPOS.health_monitor),
}


class Helper(helper.OvnProviderHelper):  # type: ignore[misc]
    def __init__(self) -> None:
        self.ovn_nbdb_api = self

    def shutdown(self) -> None:
        pass

    def is_col_present(self, table: str, column: str) -> bool:
        return True

    def add_request(self, request: dict[str, Any]) -> None:
        kind, _, action = request["type"].partition("_")
        if kind in KINDS:
            threading.Thread(target=finish, args=(kind, action, request["info"]["id"]), daemon=True).start()

    def _find_ovn_lb_by_pool_id(self, pool_id: str) -> tuple[None, None]:
        return None, None

    def _get_subnet_from_pool(self, pool_id: str) -> tuple[str, str]:
        subnet_id = REPOS.pool.get(db.get_session(), id=pool_id).load_balancer.vip.subnet_id
        return subnet_id, clients.get_neutron_client().show_subnet(subnet_id)["subnet"]["cidr"]

    def _check_ip_in_subnet(self, address: str, cidr: str) -> bool:
        return ipaddress.ip_address(address) in ipaddress.ip_network(cidr)


def locked_load_balancer(kind: str, record_id: str) -> Any:
    """Waits for the API's commit, which follows its call of the driver."""
    for _ in range(100):
        if record := KINDS[kind][1].get(db.get_session(), id=record_id):
            parent = record.pool if kind in ("member", "hm") else record
            lb = REPOS.load_balancer.get(db.get_session(), id=record.id if kind == "lb" else parent.load_balancer_id)
            if lb.provisioning_status.startswith("PENDING"):
                return lb
        time.sleep(0.3)
    return None


def finish(kind: str, action: str, record_id: str) -> None:
    """Reports on the whole load balancer, which the API keeps locked until then."""
    lb = locked_load_balancer(kind, record_id)
    if not lb:
        return
    family = {
        "lb": [lb],
        "listener": lb.listeners,
        "pool": lb.pools,
        "member": [member for pool in lb.pools for member in pool.members],
        "hm": [pool.health_monitor for pool in lb.pools if pool.health_monitor],
    }
    cascade = kind == "lb" and action == "delete"
    if cascade and lb.vip.port_id:
        neutron = clients.get_neutron_client()
        for port in neutron.list_ports(id=lb.vip.port_id, name=f"ovn-lb-vip-{lb.id}")["ports"]:
            neutron.delete_port(port["id"])

    def status(item: Any) -> dict[str, str]:
        if cascade or item.provisioning_status == "PENDING_DELETE":
            return {"id": item.id, "provisioning_status": "DELETED"}
        return {"id": item.id, "provisioning_status": "ACTIVE", "operating_status": "ONLINE"}

    report = {KINDS[name][0]: [status(item) for item in items] for name, items in family.items()}
    result = driver_updater.DriverUpdater().update_loadbalancer_status(report)
    if result["status_code"] != 200:
        LOG.error("cannot finish %s of %s %s: %s", action, kind, record_id, result)


def install() -> None:
    helper.OvnProviderHelper = Helper
