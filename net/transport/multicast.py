"""The sockets for multicast DNS, which follow the machine's interfaces as they come and go.

zeroconf's own would not do: whichever interface it is given, it opens its port on all of them."""

import logging
import selectors
import socket
import struct
import sys
import time
from collections.abc import Iterator
from contextlib import suppress

from net.transport.address import as_ip, is_loopback
from net.transport.interfaces import OwnAddress, is_shareable, own_addresses

PORT = 5353
MAX_PACKET = 9000
"""Bytes, as RFC 6762 allows."""

_GROUP = {4: "224.0.0.251", 6: "ff02::fb"}
_FAMILY = {4: socket.AF_INET, 6: socket.AF_INET6}
_LOOPBACK = "127.0.0.1"
_ALL_OF_LOOPBACK = "127.255.255.255"
"""Linux hands multicast to no socket that is bound to a loopback address, but it does this broadcast."""

_IP_MULTICAST_ALL = 49
_log = logging.getLogger(__name__)


class Multicast:
    """Speaks on the interface that has the address `host`, or on all of them if that is None.

    Where the system refuses something, nothing is sent or heard there, and `follow` tries again."""

    def __init__(self, host: str | None) -> None:
        # Loopback carries multicast for IPv4 only.
        self._host = host and (_LOOPBACK if is_loopback(host) else host)
        self._wanted: list[OwnAddress] = []
        self._listener: socket.socket | None = None
        self._senders: dict[OwnAddress, socket.socket] = {}
        self._selector = selectors.DefaultSelector()

    @property
    def loopback_only(self) -> bool:
        return all(own.ip.is_loopback for own in self._wanted)

    def follow(self) -> bool:
        """Catch up with the machine's addresses, and say whether we now speak anywhere else than before."""
        before = set(self._senders)
        if (wanted := self._choose(own_addresses())) != self._wanted:
            self._close_sockets()
            self._wanted = wanted
        for own in wanted:
            if own not in self._senders:
                try:
                    self._open(own)
                except OSError as error:
                    _log.debug("no multicast at %s: %s", own.ip, error.strerror)
        return set(self._senders) != before

    def send(self, packet: bytes) -> None:
        for own, sender in self._senders.items():
            if own.ip.is_loopback and not self.loopback_only:
                continue  # A firewall spares loopback, so a packet that came back by it would prove nothing.
            places = [_GROUP[own.ip.version]]
            if own.ip.is_loopback and sys.platform == "linux":
                places.append(_ALL_OF_LOOPBACK)
            for place in places:
                with suppress(OSError):  # A firewall, or an interface that has just gone.
                    sender.sendto(packet, _end(place, PORT, own))

    def receive(self, seconds: float) -> Iterator[bytes]:
        """The packets that come in the next `seconds`."""
        until = time.monotonic() + seconds
        if not self._selector.get_map():  # Windows refuses to wait on no sockets.
            time.sleep(seconds)
        while (left := until - time.monotonic()) > 0 and self._selector.get_map():
            for key, _ in self._selector.select(left):
                with suppress(OSError):
                    yield key.data.recv(MAX_PACKET)

    def close(self) -> None:
        self._close_sockets()
        self._selector.close()

    def _choose(self, addresses: list[OwnAddress]) -> list[OwnAddress]:
        if self._host:
            host, _, zone = self._host.partition("%")
            having = [own for own in addresses if own.ip == as_ip(host)]
            return [own for own in having if zone in ("", own.interface, str(own.index))][:1]
        shared = [own for own in addresses if is_shareable(own)]
        if shared and all(own.ip.version == 6 for own in shared):
            return shared
        return [
            own for own in addresses if own.ip.version == 4 and (own in shared or str(own.ip) == _LOOPBACK)
        ]

    def _open(self, own: OwnAddress) -> None:
        if self._listener is None:
            self._listener = self._bound(self._listening_at(own), PORT, own)
        version, index = own.ip.version, struct.pack("@I", own.index)
        group = socket.inet_pton(_FAMILY[version], _GROUP[version])
        with suppress(OSError):  # Another address of this interface has joined already.
            if version == 4:
                self._listener.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, group + own.ip.packed)
            else:
                self._listener.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_JOIN_GROUP, group + index)
        # On 127.0.0.1:5353 we would be handed the questions that are meant for the system's own service.
        sender = self._senders[own] = self._bound(str(own.ip), 0 if own.ip.is_loopback else PORT, own)
        if version == 4:
            sender.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, own.ip.packed)
            sender.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_TTL, struct.pack("B", 255))
            sender.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, own.ip.is_loopback)
        else:
            sender.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_MULTICAST_IF, index)
            sender.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_MULTICAST_HOPS, 255)

    def _listening_at(self, own: OwnAddress) -> str:
        """The narrowest address at which this system hands a socket the multicast of an interface."""
        if not self._host:
            return ""
        if sys.platform == "win32":
            return str(own.ip)
        return _ALL_OF_LOOPBACK if own.ip.is_loopback and sys.platform == "linux" else _GROUP[own.ip.version]

    def _bound(self, host: str, port: int, own: OwnAddress) -> socket.socket:
        made = socket.socket(_FAMILY[own.ip.version], socket.SOCK_DGRAM)
        try:
            made.setblocking(False)
            if port:  # Other tables, and the system's own service, have it too.
                made.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                if sys.platform != "win32":
                    made.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
            if sys.platform == "linux" and host == _GROUP[4]:
                # Or it would also hear every interface on which some other program has joined the group.
                made.setsockopt(socket.IPPROTO_IP, _IP_MULTICAST_ALL, 0)
            made.bind(_end(host, port, own))
        except OSError:
            made.close()
            raise
        self._selector.register(made, selectors.EVENT_READ, made)
        return made

    def _close_sockets(self) -> None:
        for key in list(self._selector.get_map().values()):
            self._selector.unregister(key.data)
            key.data.close()
        self._listener, self._senders = None, {}


def _end(host: str, port: int, own: OwnAddress) -> tuple[str, int] | tuple[str, int, int, int]:
    """An IPv6 address that means something on one link only has to name its interface."""
    if own.ip.version == 4:
        return host, port
    ip = as_ip(host)
    return host, port, 0, own.index if ip and (ip.is_multicast or ip.is_link_local) else 0
