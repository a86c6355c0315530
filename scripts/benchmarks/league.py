"""`sixes league` against `sixes history`, over 1,000 of one's own games.

The summaries are made up: five of twelve people play each game, which is dearer to rate than games with bots,
at eight games an evening. Each command runs five times, in turn, and the figure is its least CPU time.
"""

import os
import random
import subprocess
from pathlib import Path

from benchmarks.measures import report

from net.log.frames import first_line, pack
from net.log.wire import encode
from sixes_tui.rules import Rules
from sixes_tui.table.api.views import Options
from sixes_tui.table.state.setup import Setup
from sixes_tui.table.state.version2 import Claim
from sixes_tui.table.storage.summary import SUMMARY_VERSION, SummaryV2
from tests.support.terminal import sixes

GAMES, PEOPLE, RUNS, MOST_RATIO = 1000, 12, 5, 2


def make_games(folder: Path) -> None:
    rng, seats = random.Random(1), tuple(range(Rules().players))
    claims = {f"Player {number}": Claim(rng.randbytes(32), bytes(64)) for number in range(PEOPLE)}
    folder.mkdir()
    for number in range(GAMES):
        names, game = tuple(rng.sample(sorted(claims), len(seats))), rng.randbytes(32)
        started = 1_700_000_000 + number // 8 * 86_400 + number % 8 * 600
        terms = Setup(
            Rules(), Options(), names, claims=tuple(map(claims.get, names)), started=started
        ).encode()
        chips, rounds = tuple(rng.sample(range(20), len(seats))), bytes(rng.choices(seats, k=6))
        winners = (chips.index(max(chips)),)
        summary = SummaryV2(started + 300, 0, terms, chips, winners, rounds, game=game, signers=seats)
        data = first_line("summary", SUMMARY_VERSION) + pack(encode(summary))
        (folder / f"{game.hex()[:12]}-0.summary").write_bytes(data)


def cpu_seconds(command: str) -> float:
    before = os.times()
    said = subprocess.run(sixes(command, "--plain"), capture_output=True, check=True, text=True).stdout
    assert all(f"Player {number}" in said for number in range(PEOPLE)), said
    return sum(os.times()[2:4]) - sum(before[2:4])


def run() -> bool:
    make_games(Path(os.environ["SIXES_HOME"]) / "games")
    runs = [(cpu_seconds("league"), cpu_seconds("history")) for _ in range(RUNS)]
    league, history = map(min, zip(*runs, strict=True))
    return report(
        f"`league` over {GAMES:,} of your own games, against `history`",
        f"{league / history:.2f}: {league:.2f} s of CPU against {history:.2f}",
        f"at most {MOST_RATIO}",
        league <= MOST_RATIO * history,
    )
