"""Reviewing a default game, against verifying it.

Each game is a solo one with the true curve, in which `normal` plays every seat. A review's time includes
verifying the record, as it does in `sixes review`. Both are timed in this process, so start-up is in neither.
"""

import tempfile
import threading
import time
from pathlib import Path

from benchmarks.measures import report

from sixes_tui.rules import Rules
from sixes_tui.table.api.client import Player
from sixes_tui.table.api.events import GameEnded
from sixes_tui.table.api.failures import Failure
from sixes_tui.table.api.views import Options
from sixes_tui.table.runtime.launcher import TableLauncher

GAMES, MOST_RATIO = 6, 3


def play(tables: TableLauncher) -> None:
    client, over = tables.play(Player("Ana", auto="normal"), Rules(), Options()), threading.Event()

    def listen(update) -> None:
        if isinstance(update.view, Failure) or any(isinstance(event, GameEnded) for event in update.events):
            over.set()

    client.start(listen)
    over.wait()
    client.close()


def seconds(work, *arguments) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def run() -> bool:
    with tempfile.TemporaryDirectory() as home:
        tables = TableLauncher(Path(home))
        for _ in range(GAMES):
            play(tables)
        records = [game.record for game in tables.history()]
        assert len(records) == GAMES, "a game did not finish"
        times = [(seconds(tables.verify, record), seconds(tables.review, record)) for record in records]
    verifying, reviewing = map(sum, zip(*times, strict=True))
    ratio, worst = reviewing / verifying, max(review / verify for verify, review in times)
    return report(
        "reviewing a default game, against verifying it",
        f"{ratio:.1f} times over {GAMES} games, and {worst:.1f} at worst; {reviewing / GAMES:.1f} s a game",
        f"at most {MOST_RATIO} times",
        ratio <= MOST_RATIO,
    )
