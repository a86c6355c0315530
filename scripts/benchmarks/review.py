"""Reviewing a default game, against verifying it.

Each game is a solo one with the true curve, in which `normal` plays every seat. A review's time includes
verifying the record, as it does in `sixes review`. Both are timed in this process, so start-up is in neither.
"""

import tempfile
import threading
import time
from itertools import pairwise
from pathlib import Path

from benchmarks.measures import report

from sixes_tui.rules import Rules
from sixes_tui.table.api.client import Player
from sixes_tui.table.api.events import GameEnded
from sixes_tui.table.api.failures import Failure
from sixes_tui.table.api.views import Options
from sixes_tui.table.runtime.launcher import TableLauncher

GAMES, MOST_RATIO, LONGEST_SILENCE = 6, 3, 1


def play(tables: TableLauncher) -> None:
    client, over = tables.play(Player("Ana", auto="normal"), Rules(), Options()), threading.Event()

    def listen(update) -> None:
        if isinstance(update.view, Failure) or any(isinstance(event, GameEnded) for event in update.events):
            over.set()

    client.start(listen)
    over.wait()
    client.close()


def timed(work, record: Path) -> tuple[float, float]:
    """The seconds that it takes, and the most between two of its reports of progress."""
    moments = [time.perf_counter()]
    work(record, progress=lambda part: moments.append(time.perf_counter()))
    moments.append(time.perf_counter())
    return moments[-1] - moments[0], max(after - before for before, after in pairwise(moments))


def run() -> bool:
    with tempfile.TemporaryDirectory() as home:
        tables = TableLauncher(Path(home))
        for _ in range(GAMES):
            play(tables)
        records = [game.record for game in tables.history()]
        assert len(records) == GAMES, "a game did not finish"
        times = [(timed(tables.verify, record)[0], *timed(tables.review, record)) for record in records]
    verifying, reviewing, silences = zip(*times, strict=True)
    ratio, worst = sum(reviewing) / sum(verifying), max(review / verify for verify, review, _ in times)
    each = sum(reviewing) / GAMES
    quick = report(
        "reviewing a default game, against verifying it",
        f"{ratio:.1f} times over {GAMES} games, and {worst:.1f} at worst; {each:.1f} s a game",
        f"at most {MOST_RATIO} times",
        ratio <= MOST_RATIO,
    )
    lively = report(
        "the longest that a review reports no progress",
        f"{max(silences):.2f} s",
        f"at most {LONGEST_SILENCE} s",
        max(silences) <= LONGEST_SILENCE,
    )
    return quick and lively
