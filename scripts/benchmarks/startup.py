"""Launch to first paint, against the smallest Textual app.

Each program is started in a pseudo-terminal of 80x24 at 256 colours, in turn, and timed by the wall clock
until its first screenful has arrived. The figure is the best of nine, after one run to warm the caches. For
`sixes` that screenful is the menu; for `sixes play` it is the empty table, shown while the engine loads.
"""

import sys
import tempfile
import time

from benchmarks.measures import report

from tests.support.terminal import Terminal, sixes

RUNS = 9
TARGET = 2.0
PATIENCE = 60

MINIMAL = """
from textual.app import App
from textual.widgets import Static

class Minimal(App):
    def compose(self):
        yield Static("painted")

Minimal().run()
"""


def first_paint(command: list[str], sign: bytes) -> float:
    with tempfile.TemporaryDirectory() as home:
        began = time.perf_counter()
        with Terminal(command, env={"SIXES_HOME": home, "SIXES_BIND": "127.0.0.1"}) as terminal:
            while sign not in terminal.output:
                if terminal.process.poll() is not None or time.perf_counter() - began > PATIENCE:
                    raise RuntimeError(f"{command} never painted:\n{terminal.text}")
                time.sleep(0.002)
            return time.perf_counter() - began


def run() -> bool:
    programs = {
        "minimal Textual app": ([sys.executable, "-c", MINIMAL], b"painted"),
        "sixes": (sixes(), b"against bots"),
        "sixes play": (sixes("play"), b"leave"),
    }
    rounds = [{name: first_paint(*program) for name, program in programs.items()} for _ in range(RUNS + 1)]
    best = {name: min(times[name] for times in rounds[1:]) for name in programs}
    baseline = best.pop("minimal Textual app")
    met = True
    for name, seconds in best.items():
        met &= report(
            f"`{name}` to first paint, against a minimal Textual app",
            f"{seconds / baseline:.2f}: {seconds * 1e3:.0f} ms against {baseline * 1e3:.0f}",
            f"at most {TARGET:g}",
            seconds <= TARGET * baseline,
        )
    return met
