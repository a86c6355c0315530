"""What the full-screen game costs a terminal at the far end of SSH: while idle, and for each move.

The real program runs in a pseudo-terminal with TERM=xterm-256color and SSH_CONNECTION set, which turns motion
off. Its output is counted at the terminal, before any compression.

Idle: once the screen has settled, ten seconds of output and of CPU time (all threads, from /proc), at the menu,
in a lobby with the chat field open, at a solo table, and at a table of five processes that waits for another.

Moves: at that table the other four are JSON programs, told to play one at a time. A move's cost is all the
output until the screen has been quiet for half a second. The passes that a move forces count as part of it,
and so does the round's result after the last move. It is measured over one round at each of two sizes.
"""

import os
import re
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.support.players import Player, Players
from tests.support.terminal import Terminal, sixes

IDLE_SECONDS = 10
QUIET_SECONDS = 0.5
MOST_CPU = 1.0  # per cent of one core
MOST_BYTES = 4000
SIZES = ((80, 24), (140, 45))


def run() -> bool:
    if not Path("/proc/self/stat").exists():
        print("terminal: not measured, since it reads CPU time from Linux's /proc")
        return False
    met = []
    with tempfile.TemporaryDirectory() as home:
        env = {"SIXES_HOME": home, "SIXES_BIND": "127.0.0.1", "SSH_CONNECTION": "127.0.0.1 1 127.0.0.1 22"}
        with Terminal(sixes(), env=env) as terminal:
            terminal.wait_for("Host")
            met.append(_idle("the menu", terminal))
        with Terminal(sixes("host", "--port", 0), env=env) as terminal:
            terminal.wait_for("t chat")
            terminal.send("t")
            terminal.wait_for("enter send")
            met.append(_idle("a lobby, typing", terminal))
        with Terminal(sixes("play", "--pace", 0), env=env) as terminal:
            terminal.wait_for("Your turn")
            met.append(_idle("a solo table", terminal))
        for size in SIZES:
            with _table(env, size) as (terminal, guests):
                costs = []
                for cost in _moves(terminal, guests):
                    costs.append(cost)
                    if size == SIZES[0] and len(met) == 3 and "Your turn" not in terminal.text:
                        met.append(_idle("a table of five", terminal))
            print(
                f"a move at {size[0]}x{size[1]}: median {statistics.median(costs):.0f} bytes, "
                f"most {max(costs)}, over {len(costs)} moves (target: at most {MOST_BYTES})"
            )
            met.append(max(costs) <= MOST_BYTES)
    return all(met)


def _idle(where: str, terminal: Terminal) -> bool:
    time.sleep(3)  # For the work that start-up leaves until after the first paint.
    output, cpu, start = len(terminal.output), _cpu_seconds(terminal), time.monotonic()
    time.sleep(IDLE_SECONDS)
    share = 100 * (_cpu_seconds(terminal) - cpu) / (time.monotonic() - start)
    written = len(terminal.output) - output
    print(f"idle at {where}: {written} bytes, {share:.1f}% CPU (target: none, and under {MOST_CPU:.0f}%)")
    return written == 0 and share < MOST_CPU and terminal.process.poll() is None


def _cpu_seconds(terminal: Terminal) -> float:
    fields = Path(f"/proc/{terminal.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


@contextmanager
def _table(env: dict[str, str], size: tuple[int, int]) -> Iterator[tuple[Terminal, list[Player]]]:
    with ExitStack() as stack:
        hosting = sixes("host", "--port", 0, "--start-at", 5, "--pace", 0, "--name", "Host")
        terminal = stack.enter_context(Terminal(hosting, env=env, size=size))
        address = terminal.wait_for(re.compile(r"sixes join (\S+:\d+)"))[1]
        players = stack.enter_context(Players())
        guests = [players.run("join", address, "--name", f"Guest {n}", env=env) for n in range(1, 5)]
        for guest in guests:
            guest.next("hand")
        yield terminal, guests


def _moves(terminal: Terminal, guests: list[Player]) -> Iterator[int]:
    """Play a round, one card at a time, and yield the bytes that each cost."""
    _settle(terminal)
    witness = guests[0]
    while not witness.all("round_end"):
        plays = len(witness.all("play"))
        mover = terminal.wait_for(lambda text: _to_move(text, terminal, guests) or witness.all("round_end"))
        before = len(terminal.output)
        if mover is terminal:
            terminal.send("1")
        elif isinstance(mover, Player):
            mover.tell(mover.events[-1]["legal"][0])
        else:
            return
        terminal.wait_for(lambda _, n=plays, mark=before: witness.all("play")[n:] and terminal.output[mark:])
        _settle(terminal)
        yield len(terminal.output) - before


def _to_move(text: str, terminal: Terminal, guests: list[Player]) -> Terminal | Player | None:
    if "Your turn" in text:
        return terminal
    return next((guest for guest in guests if guest.events[-1]["event"] == "turn"), None)


def _settle(terminal: Terminal) -> None:
    written = -1
    while written != (written := len(terminal.output)):
        time.sleep(QUIET_SECONDS)
