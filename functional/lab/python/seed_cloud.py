"""Makes the lab's networks, images, flavors and key pair. It can be repeated."""

import os
import pathlib
from typing import Any

import openstack

LAB_DIR = pathlib.Path(os.environ["LAB_DIR"])
# Clients dial floating IPs from the host, and a loopback range keeps them on it.
PUBLIC_RANGE = "127.77.0.0/20"
FLAVORS = [  # name and id, vCPUs, MiB, GiB
    ("m1.tiny", 1, 512, 1),
    ("m1.small", 1, 2048, 20),
    ("m1.medium", 2, 4096, 40),
    ("m1.large", 4, 8192, 80),
]
IMAGES = [  # name, os_distro, who plays its servers
    ("ubuntu", "ubuntu", "stand-in"),
    ("flatcar", "flatcar", "stand-in"),
    ("fedora-coreos", "fedora-coreos", "stand-in"),
    ("ubuntu-node", "ubuntu", "hypervisor"),
    ("flatcar-node", "flatcar", "hypervisor"),
]


def network(cloud: Any, name: str, cidr: str, **fields: Any) -> str:
    found = cloud.network.find_network(name) or cloud.network.create_network(name=name, **fields)
    if not found.subnet_ids:
        cloud.network.create_subnet(
            name=f"{name}-subnet", network_id=found.id, cidr=cidr, ip_version=4, enable_dhcp=False
        )
    return str(found.id)


def image(cloud: Any, name: str, **fields: Any) -> None:
    glance = cloud.image
    found = glance.get("/images", params={"name": name}, raise_exc=True).json()["images"]
    body = {"name": name, "disk_format": "raw", "container_format": "bare"} | fields
    record = found[0] if found else glance.post("/images", json=body, raise_exc=True).json()
    if record["status"] == "queued":
        headers = {"Content-Type": "application/octet-stream"}
        glance.put(f"/images/{record['id']}/file", data=bytes(1 << 20), headers=headers, raise_exc=True)


def for_users() -> None:
    admin, lab = openstack.connect("lab-admin"), openstack.connect("lab")
    network(admin, "public", PUBLIC_RANGE, is_router_external=True)
    for name, distro, player in IMAGES:
        image(admin, name, os_distro=distro, visibility="public", tags=[f"lab-{player}"])
    present = {flavor.name for flavor in admin.compute.flavors(is_public=None)}
    for name, vcpus, ram, disk in FLAVORS:
        if name not in present:
            admin.compute.create_flavor(id=name, name=name, vcpus=vcpus, ram=ram, disk=disk)
    if not lab.compute.find_keypair("lab-key"):
        lab.compute.create_keypair(name="lab-key", public_key=(LAB_DIR / "state/lab-key.pub").read_text())


def for_octavia() -> None:
    service = openstack.connect("lab-service")
    if not service.compute.find_flavor("amphora"):
        service.compute.create_flavor(id="amphora", name="amphora", vcpus=1, ram=512, disk=1, is_public=False)
        service.compute.flavor_add_tenant_access("amphora", service.current_project_id)
    image(service, "amphora", tags=["amphora"], visibility="private")
    management = network(service, "lb-mgmt", "198.19.0.0/20")
    extra = LAB_DIR / "etc/octavia.conf.d"
    extra.mkdir(exist_ok=True)
    (extra / "ids.conf").write_text(f"[controller_worker]\namp_boot_network_list = {management}\n")


if __name__ == "__main__":
    for_users()
    for_octavia()
