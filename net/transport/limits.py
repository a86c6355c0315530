"""The limit on guesses at a password."""

import ipaddress

from net.session.bucket import Bucket
from net.transport.address import as_ip

GUESSES_BY_ONE = (10, 1 / 10)
"""At once, and each second after that. A full table on one machine shakes seven hands at a time."""

GUESSES_BY_ALL = (30, 1 / 2)


class Guesses:
    """Counts each try at the password as wrong until it has proved right, so hanging up gains nothing."""

    def __init__(self) -> None:
        self._all = Bucket(*GUESSES_BY_ALL)
        self._each: dict[str, Bucket] = {}

    def admit(self, host: str, now: float) -> bool:
        self._each = {source: bucket for source, bucket in self._each.items() if bucket.spent(now)}
        own = self._each.setdefault(source_of(host), Bucket(*GUESSES_BY_ONE))
        return own.allows(now) and self._all.take(now) and own.take(now)

    def forgive(self, host: str, now: float) -> None:
        self._all.take(now, -1)
        if own := self._each.get(source_of(host)):
            own.take(now, -1)


def source_of(host: str) -> str:
    """Whom to count a connection against. One machine can use a whole /64 of IPv6 addresses."""
    ip = as_ip(host.partition("%")[0])
    if ip and ip.version == 6:
        return str(ipaddress.ip_network((int(ip), 64), strict=False))
    return str(ip or host)
