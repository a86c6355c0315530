"""How fast the arena plays: 5,000 default games between five `easy` bots in one process, with the
shuffling and the score-keeping, timed in CPU seconds."""

import time

from sixes_tui.bots.arena import Contest, run_contest
from sixes_tui.rules import Rules

TARGET = 5000


def run() -> bool:
    start = time.process_time()
    standings = run_contest(Contest(Rules(), ["easy"] * 5, games=5000, seed=1))
    speed = standings.rounds / (time.process_time() - start)
    print(f"easy rounds a second on one core: {speed:,.0f} (target: at least {TARGET:,})")
    return speed >= TARGET
