"""A very long game: its memory, and how verifying and resuming scale.

One real process plays 200 rounds against bots. Its resident size at rounds 20 and 200 is compared with what
the entries between them take: the growth in resident size of a fresh process that only loads the same log.

The journal is copied at the start of rounds 7 and 61: six rounds is the usual game. Each time is the least
CPU time of three runs, in one process, so that starting Python does not flatter the ratio.
"""

import gc
import multiprocessing
import os
import shutil
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.memory import megabytes

from net.log.entries import Entry
from net.log.record import read_record
from sixes_tui.table.storage.store import Store, write_record
from sixes_tui.table.storage.verify import verify
from tests.support.players import Players

ROUNDS, USUAL, WARM = 200, 6, 20
MOST_RATIO, SLACK = 11, 1.1


def play(home: Path) -> dict[int, float]:
    """Returns the resident size in each round."""
    sizes: dict[int, float] = {}
    with Players() as players:
        player = players.run("play", "--rounds", ROUNDS, "--chips", 999, "--record", home / "record")
        while (event := player.next("hand", "turn", "game_end"))["event"] != "game_end":
            if event["event"] == "turn":
                if (now := player.all("hand")[-1]["round"]) not in sizes:
                    sizes[now] = megabytes(player.process.pid)
                    if now - 1 in (USUAL, 10 * USUAL):
                        shutil.copy(next(home.glob("games/*.journal")), home / f"{now - 1}.journal")
                player.tell(event["legal"][0])
    return sizes


def log_megabytes(record: Path) -> float:
    """The entries, with the two indexes that a chain keeps of them."""
    before = megabytes(os.getpid())
    with record.open("rb") as file:
        entries = [Entry.read(item.entry) for item in read_record(file)]
    indexes = {entry.id: entry.index for entry in entries}, {(e.author, e.last): e for e in entries}
    size = megabytes(os.getpid()) - before
    del indexes
    return size


def cpu_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        gc.collect()
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def reopen(home: Path, rounds: int):
    journal, _, saved = Store(home).reopen(home / f"{rounds}.journal")
    journal.close()
    return saved.chain


def run() -> bool:
    home = Path(os.environ["SIXES_HOME"])
    sizes = play(home)
    first, last = min(now for now in sizes if now >= WARM), max(sizes)
    with multiprocessing.get_context("spawn").Pool(1) as fresh:
        log = fresh.apply(log_megabytes, [home / "record"]) * (last - first) / ROUNDS
    growth = sizes[last] - sizes[first]
    print(
        f"rounds {first} to {last}: {sizes[first]:.1f} MB grew by {growth:.1f} MB;"
        f" their entries take {log:.1f} MB, and the whole record {(home / 'record').stat().st_size / 1e6:.1f}"
    )
    met = growth <= SLACK * log
    for rounds in (USUAL, 10 * USUAL):
        write_record(home / f"{rounds}.sixes", reopen(home, rounds))
    for name, work in (("verify", lambda n: verify(home / f"{n}.sixes")), ("resume", partial(reopen, home))):
        short, long = (cpu_seconds(partial(work, rounds)) for rounds in (USUAL, 10 * USUAL))
        print(
            f"{name}: {short:.2f} s for {USUAL} rounds, {long:.1f} s for {10 * USUAL}:"
            f" {long / short:.1f} times (at most {MOST_RATIO})"
        )
        met &= long <= MOST_RATIO * short
    return met
