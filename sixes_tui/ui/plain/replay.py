"""A past game in plain mode, with all hands face up: step by step for a person, all at once down a pipe."""

import os
from collections.abc import Iterator

from sixes_tui.table.api import events
from sixes_tui.table.api.client import Frame, Replay
from sixes_tui.ui import words
from sixes_tui.ui.console import Console
from sixes_tui.ui.language import _
from sixes_tui.ui.plain import telling


def step_through(replay: Replay, console: Console, deck: str) -> None:
    frames = replay.frames
    if not replay.finished:
        console.say(_("This record stops before the game ends."))
    if not (console.interactive and os.isatty(1)):
        for frame in frames:
            console.say(*_tell(frame, replay, deck))
        return
    keys = _("Enter: next move. b: back. n: next round. p: previous round. h: all hands. q: quit.")
    deals = [index for index, frame in enumerate(frames) if isinstance(frame.event, events.Dealt)]
    at = 0
    lines = [keys, *_tell(frames[0], replay, deck)] if frames else []
    while lines and (key := console.ask("\n".join(lines))) is not None:
        match key.lower():
            case "" if at < len(frames) - 1:
                at += 1
            case "b":
                at = max(at - 1, 0)
            case "n":
                at = next((deal for deal in deals if deal > at), len(frames) - 1)
            case "p":
                at = next((deal for deal in reversed(deals) if deal < at), 0)
            case "h":
                lines = [telling.columns(frames[at].game, deck), *_hands(frames[at], replay, deck)]
                continue
            case "" | "q" | "quit":
                return
            case _:
                lines = [keys]
                continue
        lines = list(_tell(frames[at], replay, deck))


def _tell(frame: Frame, replay: Replay, deck: str) -> Iterator[str]:
    yield words.event_text(frame.event, frame.game, replay.names, None, deck)
    if isinstance(frame.event, events.Dealt):
        yield from _hands(frame, replay, deck)
    elif isinstance(frame.event, events.RoundEnded):
        yield from telling.round_result(frame.event.result, frame.game, replay.names, deck)
        if frame.game.over:
            end = events.GameEnded(frame.game.winners, frame.game.chips, replay.head)
            yield words.event_text(end, frame.game, replay.names, None, deck)


def _hands(frame: Frame, replay: Replay, deck: str) -> Iterator[str]:
    for name, cards in zip(replay.names, frame.hands, strict=True):
        if cards != ():
            yield telling.others_hand(name, cards, deck)
