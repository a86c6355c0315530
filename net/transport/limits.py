"""Token buckets, and the limit on guesses at a password that is made of them."""

import ipaddress
from dataclasses import dataclass

from net.transport.address import as_ip

GUESSES_BY_ONE = (10, 1 / 10)
"""At once, and each second after that. A full table on one machine shakes seven hands at a time."""

GUESSES_BY_ALL = (30, 1 / 2)


@dataclass
class Bucket:
    """Allows `burst` at once, and `rate` a second in the long run."""

    burst: float
    rate: float
    _spent: float = 0.0
    _at: float = 0.0

    def spent(self, now: float) -> float:
        return max(0.0, self._spent - (now - self._at) * self.rate)

    def allows(self, now: float, amount: float = 1) -> bool:
        return self.spent(now) + amount <= self.burst

    def take(self, now: float, amount: float = 1) -> bool:
        if not self.allows(now, amount):
            return False
        self._spent, self._at = self.spent(now) + amount, now
        return True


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
