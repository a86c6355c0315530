"""A host's memory while strangers besiege its port.

The host runs full-screen in a pseudo-terminal, with the SSH door open, and bots play a whole default game for
it and four joined processes. From before they join until the game has ended, and for 15 s at least, 200
connections say nothing (those that are hung up on come back), and one connection after another sends other
protocols, random bytes, nested or oversized messages and endless frames. The figure is the host's peak
resident memory, read from /proc, so this needs Linux.
"""

import re
import tempfile
import time

from benchmarks.measures import megabytes, report

from tests.support.players import Players
from tests.support.strangers import Siege
from tests.support.terminal import Terminal, sixes

MOST_MB = 150
LEAST_SECONDS = 15


def run() -> bool:
    with tempfile.TemporaryDirectory() as home, Players() as players:
        private = {"SIXES_HOME": home, "SIXES_BIND": "127.0.0.1"}
        command = sixes("host", "--port", 0, "--ssh", 0, "--start-at", 5, "--auto", "normal", "--pace", 0)
        with Terminal(command, env=private) as host:
            port = int(host.wait_for(re.compile(r"sixes join 127\.0\.0\.1:(\d+)"))[1])
            began = time.monotonic()
            with Siege(port, limit=600) as siege:
                joining = ("join", f"127.0.0.1:{port}", "--auto", "normal")
                guests = [players.run(*joining, env=private) for _ in range(4)]
                heads = {guest.finish(600)["head"] for guest in guests}
                time.sleep(max(0, began + LEAST_SECONDS - time.monotonic()))
                peak = megabytes(host.process.pid, "VmHWM")
    whole = len(heads) == 1 and not any(guest.all("left") for guest in guests)
    return report(
        "a game while 200 connections say nothing and others send garbage",
        f"{'finished' if whole else 'disturbed'}, after {siege.sent / 1e6:,.0f} MB of garbage",
        "finished, with nobody dropped",
        whole,
    ) & report("the host's peak memory meanwhile", f"{peak:.0f} MB", f"under {MOST_MB}", peak < MOST_MB)
