"""Fractions as whole numbers of millionths. Floating point can differ in its last digit between systems,
and that is enough to change a card."""

from itertools import accumulate
from math import isqrt

ONE = 1_000_000

_STEPS = 256  # of the table, for each 1 of the exponent
_FINE = 1 << 20  # extra precision while the table is made, so that roundings do not add up
# For a small h, e**-h is very nearly (2 - h) / (2 + h).
_POWERS = accumulate(
    range(14 * _STEPS), lambda last, _: last * (2 * _STEPS - 1) // (2 * _STEPS + 1), initial=ONE * _FINE
)
_EXP_MINUS = tuple(power // _FINE for power in _POWERS)


def exp_minus(x: int) -> int:
    """e to the power of -x, within 0.4%, for an x of 0 or more."""
    step = x * _STEPS // ONE
    return _EXP_MINUS[step] if step < len(_EXP_MINUS) else 0


def root_of_ratio(top: int, bottom: int) -> int:
    """The square root of one whole number divided by another."""
    return isqrt(ONE * ONE * top // bottom)
