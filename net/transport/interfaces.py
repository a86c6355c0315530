"""This machine's own IP addresses, read from its interfaces. Nothing is dialled to find them."""

import ipaddress
import re
import socket

import ifaddr

from net.transport.address import as_ip, is_loopback
from net.transport.errors import CannotBind

_VIRTUAL = re.compile(
    r"docker|br-|virbr|lxc|lxd|cni|podman|vbox|vmnet|vmware|virtual|vethernet|hyper-v|bridge1\d\d"
    r"|^u?tun|^tap|^wg|^zt|^ppp|tailscale|wireguard|vpn",
    re.IGNORECASE,
)
"""Containers, virtual machines and tunnels: a friend in the same room rarely reaches us through these."""

_LANS = tuple(map(ipaddress.ip_network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")))


def bound_host(bind: str | None) -> str | None:
    """The IP address that `bind` names, or None for all interfaces."""
    host = (bind or "*").strip().strip("[]")
    if host == "*":
        return None
    if ip := as_ip(host):
        return None if ip.is_unspecified else str(ip)
    if is_loopback(host) and ":" not in host:
        return "127.0.0.1"
    raise CannotBind(f"{bind}: not an IP address")


def own_hosts() -> tuple[str, ...]:
    """Where others might reach us, the likeliest first. Loopback only if there is no other."""
    ranked = []
    for adapter in ifaddr.get_adapters():
        for entry in adapter.ips:
            ip = ipaddress.ip_address(entry.ip if isinstance(entry.ip, str) else entry.ip[0])
            # A link-local IPv6 address needs the name of the *other* machine's interface.
            if ip.is_loopback or (ip.version == 6 and ip.is_link_local):
                continue
            lan = next((place for place, network in enumerate(_LANS) if ip in network), len(_LANS))
            virtual = bool(_VIRTUAL.search(adapter.nice_name))
            ranked.append(((ip.is_link_local, virtual, ip.version, lan), str(ip)))
    return tuple(dict.fromkeys(host for _, host in sorted(ranked, key=lambda pair: pair[0]))) or (
        "127.0.0.1",
    )


def nearest_first(hosts: list[str]) -> list[str]:
    """Another machine's addresses, those on a network of ours first.

    One that we have too comes after them: every machine with Docker has 172.17.0.1."""
    ours = [
        ipaddress.ip_interface((entry.ip, entry.network_prefix))
        for adapter in ifaddr.get_adapters()
        for entry in adapter.ips
        if isinstance(entry.ip, str)
    ]

    def distance(host: str) -> tuple[bool, int, bool, str]:
        ip = ipaddress.ip_address(host)
        near = any(ip in own.network for own in ours) and all(ip != own.ip for own in ours)
        return not near, ip.version, ip not in _LANS[0], host

    return sorted(hosts, key=distance)


def look_up(name: str) -> list[str]:
    """The IP addresses of a host's name, IPv4 first, or none. This may block for seconds."""
    try:
        found = socket.getaddrinfo(name, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return []
    hosts = (f"{at[0]}%{at[3]}" if len(at) == 4 and at[3] else str(at[0]) for *_, at in found)
    return sorted(dict.fromkeys(hosts), key=lambda host: ":" in host)
