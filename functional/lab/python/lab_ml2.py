"""A Neutron mechanism driver that reports every port as bound and up."""

from typing import Any

from neutron_lib.plugins.ml2 import api


class BindEverything(api.MechanismDriver):  # type: ignore[misc]
    connectivity = "l2"

    def initialize(self) -> None:
        pass

    def bind_port(self, context: Any) -> None:
        segment = context.segments_to_bind[0]
        context.set_binding(segment["id"], "other", {"port_filter": True}, status="ACTIVE")
