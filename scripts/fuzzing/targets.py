"""Runs one input against one target."""

import random
from pathlib import Path

from scripts.fuzzing import journal, record, wire
from scripts.fuzzing.games import Seeds
from tests.support.simulator.repeatable import seeded_secrets

TARGETS = {"wire": wire, "record": record, "journal": journal}


def attempt(target: str, seeds: Seeds, data: bytes, folder: Path) -> str:
    """Says in a few words how far the input got. Whatever it raises is a finding."""
    with seeded_secrets("fuzz"):
        return str(TARGETS[target].run(seeds, data, folder))


def random_inputs(count: int) -> list[bytes]:
    rng = random.Random(6)
    return [rng.randbytes(rng.choice([16, 48, 160])) for _ in range(count)]
