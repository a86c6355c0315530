"""What must hold whatever the input, besides that nothing undocumented is raised."""

import dataclasses
import math
import re
import resource
import sys
import time
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

from net.log.frames import MAX_FRAME
from net.transport.link import MAX_MESSAGE
from sixes_tui.table.play.saved import JOURNAL_ITEM
from sixes_tui.table.runtime.peer import MESSAGE, Output, Peer

SLOW = 2.0
"""Seconds of CPU for one message or one short file, under instrumentation."""
HUNGRY = 32 << 20
"""Bytes by which one may raise the process's peak."""

_PLAIN_ADDRESS = re.compile(r"([0-9.]+|\[[0-9a-f:.]+\]):[0-9]+")
_SKIPPED = {"game", "rules", "results", "checks"}


@contextmanager
def modest() -> Iterator[None]:
    start, peak = time.process_time(), _peak()
    yield
    assert time.process_time() - start < SLOW, "a slow input"
    assert _peak() - peak < HUNGRY, "an input that takes too much memory"


def _peak() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def showable(value: object) -> None:
    if isinstance(value, str):
        unsafe = any(unicodedata.category(char) in ("Cc", "Cs") or char == "\u202e" for char in value)
        assert not unsafe, f"{value!a} can steer a terminal"
    elif isinstance(value, tuple | list | frozenset):
        for item in value:
            showable(item)
    elif dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            if field.name not in _SKIPPED:
                showable(getattr(value, field.name))


def stepped(peer: Peer, now: float) -> Output:
    """Does all that the live game does after an input. Whatever the peer says or stores must be readable."""
    peer.step(now)
    output = peer.drain()
    showable((peer.view(now), output.events))
    assert peer.wake_at >= 0 or peer.wake_at == -math.inf
    for address in peer.dials - set(peer.ticket.joined):
        assert _PLAIN_ADDRESS.fullmatch(address), f"a peer has us dial {address!a}"
    for data in {data for _, data in output.sends}:
        assert len(data) <= MAX_MESSAGE, "a message too long for a link"
        MESSAGE.decode(data)
    for frame in output.frames:
        assert len(frame) <= MAX_FRAME, "a frame too long for the journal"
        JOURNAL_ITEM.decode(frame)
    return output
