"""Tables on the LAN, announced and found by multicast DNS. Anyone can announce anything, so it is a hint."""

import contextlib
import ipaddress
import logging
import secrets
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from net.transport.address import as_ip, is_loopback, join_address
from net.transport.errors import CannotBind
from net.transport.interfaces import bound_host, nearest_first, own_hosts

if TYPE_CHECKING:
    from zeroconf import ServiceInfo, Zeroconf

__all__ = ["Announcement", "Announcer", "Browser", "Found"]

SERVICE = "_sixes._tcp.local."
MAX_TABLES = 50
MAX_ADDRESSES = 8
MAX_FIELDS, MAX_KEY, MAX_VALUE = 16, 24, 224
"""A field is one string of a TXT record, which holds 255 bytes."""

LIFETIME = 10
"""Seconds for which an answer holds, so that a table whose host was killed leaves the list."""

ASK_EVERY = 3.0
ECHO_TIME = 2.0
"""If our own multicast has not come back in this many seconds, something on this machine blocks it."""

_LOOK_EVERY = 0.25
_GOODBYE_TIME = 0.8
_PTR, _TXT, _INTERNET, _QUERY, _RESPONSE = 12, 16, 1, 0x0000, 0x8400
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Announcement:
    """A table: where to dial it, the likeliest first, and what it says of itself."""

    addresses: tuple[str, ...]
    info: Mapping[str, str]


Found = Announcement
"""Its released name."""


class Announcer:
    """Answers those who look for a table. Where multicast cannot be used it does nothing."""

    def __init__(self, bind: str | None, port: int, info: Mapping[str, str]) -> None:
        self._info = dict(info)
        self._changed = threading.Event()
        self._closed = False
        self._thread = threading.Thread(target=self._run, args=(bind, port), name="announcer", daemon=True)
        self._thread.start()

    def update(self, info: Mapping[str, str]) -> None:
        if dict(info) != self._info:
            self._info = dict(info)
            self._changed.set()

    def close(self) -> None:
        self._closed = True
        self._changed.set()
        self._thread.join(_GOODBYE_TIME)

    def _run(self, bind: str | None, port: int) -> None:
        name = f"sixes-{secrets.token_hex(8)}"  # Too random to clash, so nobody waits for a probe.
        with _unless_blocked(lambda: None), _multicast(bound_host(bind)) as mdns:
            mdns.register_service(self._service(name, bind, port), cooperating_responders=True)
            while self._changed.wait() and not self._closed:
                self._changed.clear()
                if self._closed:
                    break
                mdns.update_service(self._service(name, bind, port))

    def _service(self, name: str, bind: str | None, port: int) -> "ServiceInfo":
        from zeroconf import ServiceInfo

        host = bound_host(bind)
        return ServiceInfo(
            SERVICE,
            f"{name}.{SERVICE}",
            port=port,
            server=f"{name}.local.",
            parsed_addresses=[host] if host else list(own_hosts()[:MAX_ADDRESSES]),
            properties=_checked(
                {key.encode(): value.encode(errors="replace") for key, value in self._info.items()}
            ),
            host_ttl=LIFETIME,
            other_ttl=LIFETIME,
        )


class Browser:
    """Calls `listener`, on its own thread, with each new list of tables, or None if multicast is blocked."""

    def __init__(
        self, bind: str | None, listener: Callable[[tuple[Announcement, ...] | None], object]
    ) -> None:
        self._listener = listener
        self._closed = threading.Event()
        self._told: object = object()
        threading.Thread(target=self._run, args=(bind,), name="browser", daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    def _tell(self, tables: tuple[Announcement, ...] | None) -> None:
        if tables != self._told and not self._closed.is_set():
            self._told = tables
            self._listener(tables)

    def _run(self, bind: str | None) -> None:
        with _unless_blocked(lambda: self._tell(None)), _multicast(host := bound_host(bind)) as mdns:
            echo = f"sixes-{secrets.token_hex(8)}.local."
            began = ask_at = time.monotonic()
            works = False
            while not self._closed.is_set():
                if (now := time.monotonic()) >= ask_at:
                    ask_at = now + (1 if now - began < 1 else ASK_EVERY)
                    _ask(mdns, None if works else echo)
                tables = _tables(mdns, local=bool(host and is_loopback(host)))
                works = works or bool(tables or mdns.cache.entries_with_name(echo))
                if works or now - began > ECHO_TIME:
                    self._tell(tables if works else None)
                self._closed.wait(_LOOK_EVERY)


@contextlib.contextmanager
def _unless_blocked(otherwise: Callable[[], None]) -> Iterator[None]:
    import zeroconf

    try:
        yield
    except (OSError, RuntimeError, CannotBind, zeroconf.Error) as error:
        _log.info("no multicast: %r", error)
        otherwise()


def _multicast(host: str | None) -> "Zeroconf":
    from zeroconf import DNSOutgoing, Zeroconf  # type: ignore[attr-defined]

    class MulticastOnly(Zeroconf):
        """zeroconf hears every interface, whichever it was given, and would answer a question from any of
        them by unicast. This answers only on the interfaces that it was given."""

        def async_send(self, out: DNSOutgoing, *_: Any, **__: Any) -> None:
            super().async_send(out)

    if host:
        # Loopback carries multicast for IPv4 only.
        return MulticastOnly(["127.0.0.1" if is_loopback(host) else host])
    hosts = own_hosts()
    return MulticastOnly([host for host in hosts if ":" not in host] or list(hosts))


def _ask(mdns: "Zeroconf", echo: str | None) -> None:
    """Ask for every table afresh. zeroconf's own browser would trust an answer for 19 minutes at least."""
    from zeroconf import DNSOutgoing, DNSQuestion, DNSText  # type: ignore[attr-defined]

    question = DNSOutgoing(_QUERY)
    question.add_question(DNSQuestion(SERVICE, _PTR, _INTERNET))
    mdns.send(question)
    if echo:
        answer = DNSOutgoing(_RESPONSE)
        answer.add_answer_at_time(DNSText(echo, _TXT, _INTERNET, LIFETIME, b"\0"), 0)
        mdns.send(answer)


def _tables(mdns: "Zeroconf", *, local: bool) -> tuple[Announcement, ...]:
    from zeroconf import BadTypeInNameException, DNSPointer, ServiceInfo  # type: ignore[attr-defined]

    tables: list[Announcement] = []
    pointers = mdns.cache.entries_with_name(SERVICE)
    for name in sorted({record.alias for record in pointers if isinstance(record, DNSPointer)}):
        try:
            service = ServiceInfo(SERVICE, name)
        except BadTypeInNameException:
            continue
        service.load_from_cache(mdns)
        if not service.port or (text := _latest_text(mdns, name)) is None:
            continue
        fields = ServiceInfo(SERVICE, name, properties=text).properties
        hosts = [host for host in service.parsed_addresses() if _can_be_a_table(host, local)]
        if hosts := nearest_first(hosts)[:MAX_ADDRESSES]:
            addresses = tuple(join_address(host, service.port) for host in hosts)
            tables.append(Announcement(addresses, _checked(fields)))
        if len(tables) == MAX_TABLES:
            break
    return tuple(tables)


def _latest_text(mdns: "Zeroconf", name: str) -> bytes | None:
    """zeroconf takes the TXT record that it first saw last, which is the wrong one, and soon an expired one,
    when a table goes back to what it said before."""
    from zeroconf import DNSText, current_time_millis  # type: ignore[attr-defined]

    now = current_time_millis()
    live = [r for r in mdns.cache.entries_with_name(name) if isinstance(r, DNSText) and not r.is_expired(now)]
    return max(live, key=lambda record: record.get_expiration_time(100)).text if live else None


def _can_be_a_table(host: str, local: bool) -> bool:
    ip = as_ip(host)
    if ip is None or ip.is_loopback or local:
        return bool(ip and ip.is_loopback)
    unusable = ip.is_link_local if isinstance(ip, ipaddress.IPv6Address) else ip.is_reserved
    return not (unusable or ip.is_multicast or ip.is_unspecified)


def _checked(fields: Mapping[bytes, bytes | None]) -> dict[str, str]:
    def text(raw: bytes) -> str:
        return "".join(char for char in raw.decode(errors="ignore") if char.isprintable())

    kept = list(fields.items())[:MAX_FIELDS]
    return {text(key[:MAX_KEY]): text((value or b"")[:MAX_VALUE]) for key, value in kept if key}
