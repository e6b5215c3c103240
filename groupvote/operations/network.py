"""The address at which phones on the same network reach this computer."""

import socket
from ipaddress import ip_address

import psutil

# Interfaces of containers, virtual machines and VPNs, which the people in the room cannot reach.
VIRTUAL = ("br-", "bridge", "docker", "lxc", "tailscale", "tun", "utun", "vbox", "veth", "virbr")


def local_network_address() -> str:
    links = psutil.net_if_stats()
    candidates = [
        # Home routers hand out 192.168.x.x.
        (name.lower().startswith(VIRTUAL), not each.address.startswith("192.168."), each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET
        and name in links
        and links[name].isup
        and not ip_address(each.address).is_loopback
        and not ip_address(each.address).is_link_local
    ]
    return min(candidates)[-1] if candidates else "127.0.0.1"
