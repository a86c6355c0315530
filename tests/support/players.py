"""Real `sixes` processes, driven through their JSON lines."""

import json
import os
import subprocess
import sys
import threading

PATIENCE = 120
CHECKOUT = (sys.executable, "-m", "sixes_tui")


class Player:
    """One process. `prefix` goes before the command, to enter a network namespace for example."""

    def __init__(self, *arguments, env=None, prefix=(), program=CHECKOUT):
        self.process = subprocess.Popen(
            [*prefix, *program, *map(str, arguments), "--json"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env={**os.environ, **(env or {})},
            text=True,
        )
        self.events = []
        self.stray = []
        """Lines that are not JSON, such as a traceback's."""
        self._read = 0
        self._done = False
        self._changed = threading.Condition()
        self._reader = threading.Thread(target=self._listen, daemon=True)
        self._reader.start()

    def _listen(self):
        for line in self.process.stdout:
            with self._changed:
                try:
                    self.events.append(json.loads(line))
                except ValueError:
                    self.stray.append(line)
                self._changed.notify_all()
        with self._changed:
            self._done = True
            self._changed.notify_all()

    def next(self, *kinds, timeout=PATIENCE):
        """The next event of one of these kinds, skipping the others."""
        with self._changed:
            while True:
                while self._read < len(self.events):
                    self._read += 1
                    if self.events[self._read - 1]["event"] in kinds:
                        return self.events[self._read - 1]
                if self._done or not self._changed.wait(timeout):
                    raise AssertionError(f"no {kinds} after {self.events[-6:]} {''.join(self.stray)}")

    def all(self, kind):
        return [event for event in self.events if event["event"] == kind]

    def tell(self, line):
        self.process.stdin.write(f"{line}\n")
        self.process.stdin.flush()

    def play_on(self):
        """Answer each turn with its first legal card, and return the `game_end`."""
        while (event := self.next("turn", "game_end"))["event"] == "turn":
            self.tell(event["legal"][0])
        return event

    def wait(self, timeout=PATIENCE):
        code = self.process.wait(timeout)
        self._reader.join()
        return code

    def finish(self, timeout=PATIENCE):
        """Wait for a clean exit, and return the `game_end`."""
        assert self.wait(timeout) == 0, (self.events[-6:], self.stray)
        assert not self.stray
        return self.all("game_end")[-1]

    def kill(self):
        self.process.kill()
        self.wait()


class Players:
    """Starts players, and ends those still running when the `with` block does."""

    def __init__(self):
        self.started = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for player in self.started:
            player.kill()

    def run(self, *arguments, **how):
        self.started.append(Player(*arguments, **how))
        return self.started[-1]

    def host(self, *arguments, **how):
        """Returns the host once it listens, with its `address`."""
        host = self.run("host", "--port", 0, *arguments, **how)
        host.address = host.next("listening")["address"]
        return host

    def table(self, people, *host_arguments, auto="normal"):
        """A host and its guests, named P0, P1 and so on, all played by bots."""
        host = self.host("--start-at", people, "--name", "P0", "--auto", auto, *host_arguments)
        guests = [self.run("join", host.address, "--name", f"P{n}", "--auto", auto) for n in range(1, people)]
        return [host, *guests]
