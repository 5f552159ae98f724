"""Makes the lab's users, projects and catalog. It can be repeated."""

import os

import openstack

MEMBER = ["member", "load-balancer_member", "creator"]
USERS = [  # name, project, roles
    ("service", "service", ["admin", "service"]),
    ("lab", "lab", MEMBER),
    ("lab-other", "lab", MEMBER),
]
CATALOG = [  # name, type, port variable, path
    ("heat", "orchestration", "HEAT_PORT", "/v1/%(project_id)s"),
    ("heat-cfn", "cloudformation", "CFN_PORT", "/v1"),
    ("neutron", "network", "NEUTRON_PORT", ""),
    ("glance", "image", "GLANCE_PORT", ""),
    ("nova", "compute", "NOVA_PORT", "/v2.1"),
    ("placement", "placement", "PLACEMENT_PORT", ""),
    ("cinderv3", "volumev3", "CINDER_PORT", "/v3/%(project_id)s"),
    ("barbican", "key-manager", "BARBICAN_PORT", ""),
    ("octavia", "load-balancer", "OCTAVIA_PORT", ""),
    ("magnum", "container-infra", "MAGNUM_PORT", "/v1"),
]

keystone = openstack.connect("lab-admin").identity


def ensure(kind: str, key: dict[str, str], **fields: str) -> str:
    """Returns the id of the record that matches the key, which it makes if need be."""
    found = keystone.get(f"/{kind}s", params=key, raise_exc=True).json()[f"{kind}s"]
    record = found[0] if found else keystone.post(f"/{kind}s", json={kind: key | fields}, raise_exc=True).json()[kind]
    return str(record["id"])


def user(name: str, domain: str, scope: str, roles: list[str]) -> None:
    user_id = ensure("user", {"name": name, "domain_id": domain}, password=os.environ["LAB_PASSWORD"])
    for role in roles:
        keystone.put(f"{scope}/users/{user_id}/roles/{ensure('role', {'name': role})}", raise_exc=True)


def main() -> None:
    for name, project, roles in USERS:
        user(name, "default", "/projects/" + ensure("project", {"name": project, "domain_id": "default"}), roles)
    for name in "heat", "magnum":
        domain = ensure("domain", {"name": name})
        user(f"{name}-domain-admin", domain, f"/domains/{domain}", ["admin"])
    ensure("role", {"name": "heat_stack_user"})

    for name, kind, port, path in CATALOG:
        service = ensure("service", {"type": kind}, name=name)
        url = f"http://127.0.0.1:{os.environ[port]}{path}"
        for interface in "public", "internal", "admin":
            ensure("endpoint", {"service_id": service, "interface": interface}, region_id="RegionOne", url=url)


if __name__ == "__main__":
    main()
