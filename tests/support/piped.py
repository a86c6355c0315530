"""Runs `sixes` with pipes for its standard streams, as a script or someone's own bot does."""

import json
import queue
import subprocess
import threading

from tests.support.terminal import PATIENCE, environment, sixes


def run(*arguments, typed=b"", env=None):
    """Run to the end, with `typed` as all of standard input."""
    typed = typed.encode() if isinstance(typed, str) else typed
    done = subprocess.run(
        sixes(*arguments), input=typed, capture_output=True, env=environment(**(env or {})), timeout=PATIENCE
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


def events(text, kind=None):
    lines = [json.loads(line) for line in text.splitlines()]
    return [line for line in lines if kind in (None, line["event"])]


class Piped:
    """A running `sixes` to talk to. `seen` holds the lines read so far."""

    def __init__(self, *arguments, env=None, prefix=()):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.process = subprocess.Popen(
            [*prefix, *sixes(*arguments)], **pipes, bufsize=0, env=environment(**(env or {}))
        )
        self.seen = []
        self._lines = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()
        self.process.stderr.close()

    def send(self, *lines):
        self.process.stdin.write("".join(f"{line}\n" for line in lines).encode())

    def line(self, *wanted):
        """The next line that holds one of the texts."""
        while True:
            try:
                line = self._lines.get(timeout=PATIENCE)
            except queue.Empty:
                line = None
            assert line is not None, f"{wanted} never came, after:\n" + "\n".join(self.seen[-20:])
            self.seen.append(line)
            if any(text in line for text in wanted):
                return line

    def event(self, *kinds):
        """The next JSON line of one of the kinds."""
        return json.loads(self.line(*(f'{{"event": "{kind}"' for kind in kinds)))

    def finish(self):
        """The exit code. Nothing may have reached standard error."""
        code = self.process.wait(PATIENCE)
        assert self.process.stderr.read() == b""
        return code

    def _read(self):
        with open(self.process.stdout.fileno(), encoding="utf-8", closefd=False) as output:
            for line in output:
                self._lines.put(line.rstrip("\n"))
        self._lines.put(None)
