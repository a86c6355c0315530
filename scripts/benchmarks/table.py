"""Five full-screen processes at one table on loopback, each in an 80x24 pseudo-terminal, with default
settings.

Start to hands: from the host's key press in the lobby until the last of the five terminals shows a hand; the
median of several tables. A move: from the key press until the last of the four other terminals has been sent
the line that names the card. Output is stamped as it arrives and read afterwards, so that emulating the
screens takes no CPU from the game. Memory is the highest peak resident size of any process.
"""

import re
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack

from benchmarks.memory import megabytes

from tests.support.terminal import ENTER, Terminal, sixes

TABLES, MOVES_EACH, SETTLE = 5, 20, 0.45
MOST_START, MOST_MOVE, MOST_MEGABYTES = 0.8, 0.05, 100
CHOSEN = re.compile(r"Enter plays the (\w+) of (\w+)")
SUITS = {"diamonds": "♦", "hearts": "♥", "spades": "♠", "clubs": "♣"}
A_HAND = re.compile(r"│[2-7AJQK][♦♥♠♣]")


class Stamped(bytearray):
    """A terminal's output, which remembers when each part came and can be read up to any of them."""

    def __init__(self, so_far: bytes) -> None:
        super().__init__(so_far)
        self.parts: list[tuple[float, int]] = []
        self.limit: int | None = None

    def __iadd__(self, data):
        self.extend(data)
        self.parts.append((time.perf_counter(), len(self)))
        return self

    def __getitem__(self, part):
        return super().__getitem__(slice(part.start, self.limit))


def time_key(
    key: str, player: Terminal, watchers: list[Terminal], shown: Callable[[str], object], wait: float
) -> float:
    for terminal in watchers:
        assert not shown(terminal.text)
        terminal.output.parts.clear()
    pressed = time.perf_counter()
    player.send(key)
    time.sleep(wait)
    return max(first_shown(terminal, shown) for terminal in watchers) - pressed


def first_shown(terminal: Terminal, shown: Callable[[str], object]) -> float:
    try:
        for when, length in list(terminal.output.parts):
            terminal.output.limit = length
            if shown(terminal.text):
                return when
        return float("inf")
    finally:
        terminal.output.limit = None


def moves(table: list[Terminal]) -> Iterator[float]:
    while True:
        time.sleep(0.2)
        for number, terminal in enumerate(table):
            if chosen := CHOSEN.search(terminal.text):
                line = f"P{number} plays {chosen[1][0].upper()}{SUITS[chosen[2]]}"
                others = [other for other in table if other is not terminal]
                yield time_key(ENTER, terminal, others, lambda text, line=line: line in text, SETTLE)


def run() -> bool:
    starts, delays, memory = [], [], 0.0
    for _ in range(TABLES):
        with ExitStack() as stack:
            table = [stack.enter_context(Terminal(sixes("host", "--port", 0, "--name", "P0")))]
            address = table[0].wait_for(re.compile(r"127\.0\.0\.1:\d+"))[0]
            for number in range(1, 5):
                table.append(stack.enter_context(Terminal(sixes("join", address, "--name", f"P{number}"))))
                table[-1].wait_for("P0")
            time.sleep(2)
            for terminal in table:
                terminal.output = Stamped(terminal.output)
            starts.append(time_key("s", table[0], table, A_HAND.search, wait=3))
            delays += [delay for _, delay in zip(range(MOVES_EACH), moves(table), strict=False)]
            memory = max(memory, *(megabytes(terminal.process.pid, "VmHWM") for terminal in table))
    start, slow = statistics.median(starts), sorted(delays)[round(0.95 * len(delays)) - 1]
    print(f"start to five hands on screen: {start:.2f} s, slowest {max(starts):.2f} (at most {MOST_START})")
    print(
        f"key press to the other four screens: median {statistics.median(delays) * 1e3:.0f} ms,"
        f" 95th percentile {slow * 1e3:.0f} ms (at most {MOST_MOVE * 1e3:.0f}), over {len(delays)} moves"
    )
    print(f"the largest process: {memory:.0f} MB (under {MOST_MEGABYTES})")
    return start <= MOST_START and slow <= MOST_MOVE and memory < MOST_MEGABYTES
