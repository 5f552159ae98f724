"""Keeps a Python process from looking up or reaching any host but this one."""

import os
import sys
from typing import Any

LOCAL = {"127.0.0.1", "::1", "localhost", os.uname().nodename, "", None}
# oslo.utils asks the routing table about these two; it sends nothing.
ROUTE_PROBES = {"192.0.2.0", "2001:db8::1"}


def enforce(process: str, log_path: str) -> None:
    """Refuses, and notes in the log, every later attempt."""

    def audit(event: str, args: tuple[Any, ...]) -> None:
        if not event.startswith("socket."):
            return
        if event in ("socket.connect", "socket.sendto") and isinstance(args[1], tuple):
            host = args[1][0]
        elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
            host = args[0]
        else:
            return
        if host in LOCAL:
            return
        if host not in ROUTE_PROBES:
            with open(log_path, "a") as log:
                print(process, event, host, file=log)
        raise PermissionError(f"the lab does not contact {host}")

    sys.addaudithook(audit)
