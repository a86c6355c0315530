"""A fixed sample of what `scripts/fuzz` tries, without atheris."""

from collections import Counter
from unittest import mock

import pytest

from net.log.wire import Malformed
from scripts.fuzzing import checks
from scripts.fuzzing.games import seeded
from scripts.fuzzing.targets import TARGETS, attempt, random_inputs
from sixes_tui.table import match

REACHED = {
    "wire": {
        "the log moved",
        "a cheat was caught",
        "in the lobby",
        "the link came up",
        "the link was refused",
    },
    "record": {"finished", "unfinished", "refused"},
    "journal": {"resumed", "refused", "a summary was listed", "a summary was left out"},
}


@pytest.fixture
def seeds(monkeypatch):
    # Speed and memory are for the fuzzer and the benchmarks to judge.
    monkeypatch.setattr(checks, "SLOW", float("inf"))
    monkeypatch.setattr(checks, "HUNGRY", float("inf"))
    with seeded(real=False) as made:
        yield made


def test_a_sample_reaches_past_the_signatures_and_finds_nothing(seeds, tmp_path):
    for target, reached in REACHED.items():
        inputs = random_inputs(200) + TARGETS[target].examples(seeds)[::20]
        outcomes = Counter(attempt(target, seeds, data, tmp_path) for data in inputs)
        assert reached <= set(outcomes), (target, outcomes)


def test_the_sample_finds_a_bug_that_lies_behind_a_signature(seeds, tmp_path):
    """Here a signed move that is not msgpack is no longer turned into a refusal."""
    with mock.patch.object(match, "Malformed", ZeroDivisionError), pytest.raises(Malformed):
        for data in random_inputs(500):
            attempt("wire", seeds, data, tmp_path)
