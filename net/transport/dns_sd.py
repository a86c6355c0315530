"""Tables as DNS-SD packets (RFC 6763): what a host says, what a browser asks, and what it remembers.

zeroconf reads and writes the packets. There is no I/O here."""

import ipaddress
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from zeroconf import (  # type: ignore[attr-defined]
    DNSAddress,
    DNSIncoming,
    DNSOutgoing,
    DNSPointer,
    DNSQuestion,
    DNSRecord,
    DNSService,
    DNSText,
    ServiceInfo,
)

SERVICE = "_sixes._tcp.local."
LIFETIME = 10
"""Seconds for which an answer says that it holds."""

REMEMBERED = 7.5
"""Seconds for which we trust an answer at most, so that a table that has gone is unlisted within 10."""

MAX_REMEMBERED = 200
"""Tables. The rest are not heard until some of these have gone."""

_A, _PTR, _TXT, _AAAA, _SRV = 1, 12, 16, 28, 33
_INTERNET, _REPLACES = 1, 0x8000
_QUERY, _RESPONSE = 0x0000, 0x8400


@dataclass(frozen=True)
class Service:
    """What a table has said of itself. None of it has been checked."""

    hosts: tuple[str, ...]
    port: int
    fields: Mapping[bytes, bytes | None]


def answer(name: str, service: Service, lifetime: int = LIFETIME) -> list[bytes]:
    """Everything about a table at once. A lifetime of 0 says goodbye."""
    instance, server, unique = f"{name}.{SERVICE}", f"{name}.local.", _INTERNET | _REPLACES
    text = ServiceInfo(SERVICE, instance, properties=dict(service.fields)).text
    records: list[DNSRecord] = [
        DNSPointer(SERVICE, _PTR, _INTERNET, lifetime, instance),
        DNSService(instance, _SRV, unique, lifetime, 0, 0, service.port, server),
    ]
    for ip in map(ipaddress.ip_address, service.hosts):
        records.append(DNSAddress(server, _A if ip.version == 4 else _AAAA, unique, lifetime, ip.packed))
    message = DNSOutgoing(_RESPONSE)
    for record in (*records, DNSText(instance, _TXT, unique, lifetime, text or b"\0")):
        message.add_answer_at_time(record, 0)
    return message.packets()


def question(echo: str | None) -> bytes:
    """Asks for every table afresh. `echo` is a name that nobody has, by which to know the packet again."""
    message = DNSOutgoing(_QUERY)
    message.add_question(DNSQuestion(SERVICE, _PTR, _INTERNET))
    if echo:
        message.add_question(DNSQuestion(f"{echo}.local.", _TXT, _INTERNET))
    return message.packets()[0]


def asks_for(packet: bytes, name: str) -> bool:
    ours = (SERVICE, f"{name}.{SERVICE}", f"{name}.local.")
    message = _read(packet)
    return bool(message and message.is_query() and any(asked.key in ours for asked in message.questions))


def _read(packet: bytes) -> DNSIncoming | None:
    """Most of a LAN's packets are about printers and speakers, and are not worth parsing."""
    message = DNSIncoming(packet) if b"sixes" in packet.lower() else None
    return message if message and message.valid else None


@dataclass
class _Heard:
    until: float = 0.0
    server: str = ""
    port: int = 0
    hosts: tuple[str, ...] = ()
    fields: Mapping[bytes, bytes | None] | None = None


class Directory:
    """The tables that have been heard lately. What a packet says replaces what earlier ones did."""

    def __init__(self) -> None:
        self._heard: dict[str, _Heard] = {}

    def hear(self, packet: bytes, now: float) -> None:
        message = _read(packet)
        if not message or not message.is_response():
            return
        hosts: dict[str, list[str]] = {}
        for record in message.answers():
            if isinstance(record, DNSAddress) and record.ttl and len(record.address) in (4, 16):
                hosts.setdefault(record.key, []).append(str(ipaddress.ip_address(record.address)))
            elif isinstance(record, DNSService | DNSText) and record.key.endswith(f".{SERVICE}"):
                self._note(record, now)
        for heard in self._heard.values():
            heard.hosts = tuple(dict.fromkeys(hosts.get(heard.server, heard.hosts)))

    def services(self, now: float) -> Sequence[Service]:
        self._heard = {name: heard for name, heard in self._heard.items() if heard.until > now}
        return [
            Service(heard.hosts, heard.port, heard.fields)
            for _, heard in sorted(self._heard.items())
            if heard.port and heard.fields is not None
        ]

    def _note(self, record: DNSService | DNSText, now: float) -> None:
        if record.key not in self._heard and len(self._heard) >= MAX_REMEMBERED:
            return
        heard = self._heard.setdefault(record.key, _Heard())
        heard.until = now + min(record.ttl, REMEMBERED)
        if isinstance(record, DNSService):
            heard.server, heard.port = record.server_key, record.port
        else:
            heard.fields = ServiceInfo(SERVICE, f"any.{SERVICE}", properties=record.text).properties
