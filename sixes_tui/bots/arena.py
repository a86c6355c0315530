"""Many games between bots. They come in sets: the same deals once for each seat, with the bots moved one
seat along each time. A set depends only on the seed and its number, so any process may play it."""

import multiprocessing
import os
import random
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import closing, redirect_stdout, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection

from sixes_tui.bots.entrants import make_entrant
from sixes_tui.bots.levels import LEVELS
from sixes_tui.bots.offline_game import BotFailed, RoundSummary, play_game
from sixes_tui.bots.score_sheet import ScoreSheet
from sixes_tui.rules import Rules

# Sets in one task when all the bots are quick, so that handing out tasks costs little beside playing them.
QUICK_BATCH = 50

GameSet = list[list[RoundSummary]]


@dataclass(frozen=True)
class Contest:
    rules: Rules
    bots: Sequence[str]  # one name for each seat
    games: int
    seed: int

    def play_sets(self, numbers: range) -> list[GameSet]:
        # Whatever someone's bot prints must not get into the results.
        with redirect_stdout(sys.stderr):
            return [self._play_set(number) for number in numbers]

    def _play_set(self, number: int) -> GameSet:
        seats, games = self.rules.players, []
        for shift in range(min(seats, self.games - number * seats)):
            choices = f"choices {self.seed} {number} {shift}"
            if not set(self.bots) <= set(LEVELS):
                random.seed(f"own {choices}")  # so that a bot which uses the random module is repeatable too
            rng = random.Random(choices)
            seated = [make_entrant(self.bots[(seat - shift) % seats], rng) for seat in range(seats)]
            games.append(play_game(self.rules, seated, random.Random(f"deals {self.seed} {number}")))
        return games


def run_contest(contest: Contest, jobs: int = 1, progress: Callable[[int], None] | None = None) -> ScoreSheet:
    """Play on up to `jobs` processes, telling `progress` how many games are done. Raises `BotFailed`."""
    if len(contest.bots) != contest.rules.players:
        raise ValueError(f"{len(contest.bots)} bots cannot fill {contest.rules.players} seats")
    sets = range(-(-contest.games // contest.rules.players))
    size = QUICK_BATCH if set(contest.bots) <= {"easy", "normal"} else 1
    starts = sets[::size]
    batches = (sets[start : start + size] for start in starts)
    jobs = min(jobs, len(starts))
    results = _in_parallel(contest, batches, jobs) if jobs > 1 else (contest.play_sets(b) for b in batches)
    sheet = ScoreSheet(len(contest.bots))
    with closing(results):
        for batch in results:
            for games in batch:
                sheet.add_set(games)
            if progress:
                progress(sheet.games)
    return sheet


def cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _in_parallel(
    contest: Contest, batches: Iterable[range], jobs: int
) -> Generator[list[GameSet], None, None]:
    context = multiprocessing.get_context("spawn")
    worker_end, parent_end = context.Pipe(duplex=False)
    if sys.platform == "win32":
        jobs = min(jobs, 61)  # the most that Windows can wait for
    with worker_end, parent_end, ProcessPoolExecutor(jobs, context, _start_worker, (worker_end,)) as pool:
        waiting: deque[Future[list[GameSet]]] = deque()
        try:
            for batch in batches:
                waiting.append(pool.submit(contest.play_sets, batch))
                if len(waiting) > 4 * jobs:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        except BaseException as error:
            parent_end.close()
            if isinstance(error, BrokenExecutor):
                raise BotFailed("a process that was playing games died") from error
            raise


def _start_worker(worker_end: Connection) -> None:
    """Leave Ctrl+C to the parent, and end when it closes its end of the pipe, however that comes about."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            worker_end.recv_bytes()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
