"""A very long game: its memory, and how verifying and resuming scale.

One real process plays 200 rounds against bots. Its resident size at rounds 20 and 200 is compared with what
the entries between them take: the growth in resident size of a fresh process that only loads the same log.

The journal is copied at the start of rounds 7 and 61: six rounds is the usual game. Each time is the least
CPU time of three runs on one core, after the imports, so that starting Python does not flatter the ratio.
"""

import multiprocessing
import os
from pathlib import Path

from benchmarks.long_game import check, play, resume, timed
from benchmarks.measures import megabytes, report

from net.log.entries import Entry
from net.log.record import read_record

ROUNDS, USUAL, WARM = 200, 6, 20
MOST_RATIO, SLACK = 11, 1.1


def log_megabytes(record: Path) -> float:
    """The entries, with the two indexes that a chain keeps of them."""
    before = megabytes(os.getpid())
    with record.open("rb") as file:
        entries = [Entry.read(item.entry) for item in read_record(file)]
    indexes = {entry.id: entry.index for entry in entries}, {(e.author, e.last): e for e in entries}
    size = megabytes(os.getpid()) - before
    del indexes
    return size


def run() -> bool:
    home = Path(os.environ["SIXES_HOME"])
    sizes = play(home, ROUNDS, keep=[USUAL, 10 * USUAL])
    first, last = min(now for now in sizes if now >= WARM), max(sizes)
    with multiprocessing.get_context("spawn").Pool(1) as fresh:
        log = fresh.apply(log_megabytes, [home / "record"]) * (last - first) / ROUNDS
    growth = sizes[last] - sizes[first]
    met = report(
        f"growth in memory from round {first} to {last}",
        f"{growth:.1f} MB, of which the log takes {log:.1f}",
        f"at most {SLACK} times the log",
        growth <= SLACK * log,
    )
    for name, job, kind in ("verify", check, "sixes"), ("resume", resume, "journal"):
        short, long = (
            min(timed(job, home / f"{rounds}.{kind}")[0] for _ in range(3)) for rounds in (USUAL, 10 * USUAL)
        )
        met &= report(
            f"`{name}`, {10 * USUAL} rounds against {USUAL}",
            f"{long / short:.1f} times as long",
            f"at most {MOST_RATIO}",
            long <= MOST_RATIO * short,
        )
    return met
