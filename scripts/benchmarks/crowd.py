"""Twenty tables of five processes on one machine and in one home, all playing default games at once.

Each table seats four, and then all the fifth players join together. Each must end with one head for its five
players, nobody dropped, and a record that verifies.
"""

import os
import time
from pathlib import Path

from benchmarks.measures import report

from sixes_tui.table.storage.verify import verify
from tests.support.players import Players

TABLES, PEOPLE, PATIENCE = 20, 5, 1800


def run() -> bool:
    home = Path(os.environ["SIXES_HOME"])
    with Players() as players:
        tables = []
        for number in range(TABLES):
            host = players.host(
                "--auto", "normal", "--record", home / f"{number}.sixes", "--start-at", PEOPLE
            )
            tables.append(
                [host, *(players.run("join", host.address, "--auto", "normal") for _ in range(PEOPLE - 2))]
            )
            while len(host.next("lobby")["names"]) < PEOPLE - 1:
                pass
        start = time.monotonic()
        for table in tables:
            table.append(players.run("join", table[0].address, "--auto", "normal"))
        endings = [{player.finish(PATIENCE)["head"] for player in table} for table in tables]
        seconds = time.monotonic() - start
    verdicts = [verify(home / f"{number}.sixes") for number in range(TABLES)]
    good = sum(
        verdict.sound and verdict.finished and heads == {verdict.head} and not table[0].all("left")
        for table, heads, verdict in zip(tables, endings, verdicts, strict=True)
    )
    rounds = sum(verdict.rounds for verdict in verdicts)
    return report(
        f"{TABLES} tables of {PEOPLE} processes at once",
        f"{good} finish whole and verify: {rounds} rounds in {seconds:.0f} s",
        "all",
        good == TABLES,
    )
