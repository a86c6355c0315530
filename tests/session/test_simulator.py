"""A quick sample of what `scripts/simulate` does at length."""

import pytest

from tests.support.simulator.schedules import BREAKS, broken, simulate


@pytest.mark.parametrize("seed", range(30))
def test_the_promises_hold_under_a_schedule_of_faults(seed):
    assert simulate(seed).tally


def test_they_hold_on_the_true_curve_too():
    assert simulate(3, real=True).tally


def test_a_seed_replays_byte_for_byte():
    assert simulate(1).trace == simulate(1).trace != simulate(2).trace


@pytest.mark.parametrize("rule", BREAKS)
def test_breaking_the_drop_rule_is_noticed(rule):
    with broken(rule), pytest.raises(AssertionError, match="settled in two ways"):
        simulate(BREAKS[rule])
