"""A limit on rate."""

from dataclasses import dataclass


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
