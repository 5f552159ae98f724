"""Waits until the workers behind the lab's APIs have reported."""

import os
import sys
import time
from collections.abc import Callable
from typing import Any

import openstack

admin = openstack.connect("lab-admin")


def listed(service: str, path: str, key: str) -> Any:
    return admin.session.get(path, endpoint_filter={"service_type": service, "interface": "public"}).json()[key]


def up(workers: Any, field: str = "state") -> set[str]:
    return {worker["binary"] for worker in workers if worker[field] == "up"}


NOVA_WORKERS = {"nova-compute", "nova-scheduler", "nova-conductor"}
CHECKS: dict[str, Callable[[], object]] = {
    "nova": lambda: up(listed("compute", "/os-services", "services")) >= NOVA_WORKERS,
    "placement": lambda: listed("placement", "/resource_providers", "resource_providers"),
    "cinder": lambda: listed("volumev3", "/scheduler-stats/get_pools", "pools"),
    "heat": lambda: up(listed("orchestration", "/services", "services"), "status"),
    "magnum": lambda: up(listed("container-infra", "/mservices", "mservices")),
}


def main() -> None:
    deadline = time.monotonic() + 300
    for name, ready in CHECKS.items():
        while not ready():
            if time.monotonic() > deadline:
                sys.exit(f"{name} is not ready, see {os.environ['LAB_DIR']}/log")
            time.sleep(1)


if __name__ == "__main__":
    main()
