"""A quick sample of what `scripts/simulate` does at length."""

import pytest

from tests.support.simulator.schedules import broken, simulate


@pytest.mark.parametrize("seed", range(30))
def test_the_promises_hold_under_a_schedule_of_faults(seed):
    assert simulate(seed).tally


@pytest.mark.parametrize("seed", [142, 564, 1413])
def test_they_hold_when_a_drop_meets_a_carry_by_the_dropped_peer(seed):
    assert simulate(seed).tally["CarriedOn"]


def test_they_hold_on_the_true_curve_too():
    assert simulate(3, real=True).tally


def test_a_seed_replays_byte_for_byte():
    assert simulate(1).trace == simulate(1).trace != simulate(2).trace


@pytest.mark.parametrize(
    ("rule", "seed", "failure"),
    [("two-may-drop", 18, "settled in two ways"), ("anyone-decides", 4, "stalled")],
)
def test_breaking_the_drop_rule_is_noticed(rule, seed, failure):
    with broken(rule), pytest.raises(AssertionError, match=failure):
        simulate(seed)
