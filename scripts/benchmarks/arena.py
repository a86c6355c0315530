"""How fast the arena plays: 5,000 default games between five `easy` bots in one process, with the
shuffling and the score-keeping, in CPU time."""

import time

from benchmarks.measures import one_multiplication, report

from sixes_tui.bots.arena import Contest, run_contest
from sixes_tui.rules import Rules

MOST_MULTIPLICATIONS = 2.5


def run() -> bool:
    before, start = one_multiplication(), time.process_time()
    standings = run_contest(Contest(Rules(), ["easy"] * 5, games=5000, seed=1))
    seconds = (time.process_time() - start) / standings.rounds
    cost = seconds / ((before + one_multiplication()) / 2)
    return report(
        "a round of `easy` bots",
        f"{cost:.2f} multiplications, or {1 / seconds:,.0f} rounds a second",
        f"at most {MOST_MULTIPLICATIONS}",
        cost <= MOST_MULTIPLICATIONS,
    )
