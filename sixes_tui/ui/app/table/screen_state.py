"""What the screen remembers of a table besides the latest view: the story so far, and a result on show."""

from collections import deque
from dataclasses import dataclass
from enum import StrEnum
from typing import assert_never

from sixes_tui.rules import Game
from sixes_tui.table.api import events
from sixes_tui.table.api.client import Update
from sixes_tui.table.api.views import Connecting, LobbyView, RoundResult, Stage, TableView
from sixes_tui.ui.derived import as_round_ended, is_solo
from sixes_tui.ui.muting import Muting
from sixes_tui.ui.settings import Settings
from sixes_tui.ui.words import event_text
from sixes_tui.ui.words.standings import credited

MAX_STORY = 400
"""Lines kept to scroll back through, so that a flood of chat cannot fill the memory."""
MAX_REMARKS = 3


class ScreenPhase(StrEnum):
    WAITING = "waiting"
    LOBBY = "lobby"
    PLAYING = "playing"
    RESULT = "result"
    PAUSED = "paused"
    STANDINGS = "standings"


@dataclass(frozen=True)
class Told:
    """An event with what it takes to word it, so that the story can change language and deck."""

    event: events.Event
    game: Game | None
    names: tuple[str, ...]
    you: int | None

    @classmethod
    def at(cls, view: TableView, event: events.Event) -> "Told":
        game, absent = view.game, tuple[int, ...]()
        if isinstance(event, events.RoundEnded):
            game, absent = event.result.game or game, event.result.absent
        elif isinstance(event, events.GameEnded) and view.results:
            absent = view.results[-1].absent
        names, you = credited([seat.name for seat in view.seats], view.you, absent)
        return cls(event, game, tuple(names), you)

    def text(self, settings: Settings) -> str:
        assert self.game is not None
        return event_text(self.event, self.game, self.names, self.you, settings.deck_for(self.game.rules))


class ScreenState:
    def __init__(self) -> None:
        self.view: Connecting | LobbyView | TableView | None = None
        self.story: deque[Told] = deque(maxlen=MAX_STORY)
        self.muting = Muting()
        self.passed: set[int] = set()
        self.notice: Told | None = None
        """Something that concerns you, for the status line."""
        self.result: RoundResult | None = None
        self.ending: TableView | None = None
        """The table as the round on show left it, while the real one moves on."""
        self.overtaken = False
        """The next round is under way behind the result."""
        self.remarks: list[Told] = []
        """What must still be said of this game beside its standings."""
        self.game_end: events.GameEnded | None = None
        self._notice_moves = 0

    @property
    def table(self) -> TableView | None:
        return self.view if isinstance(self.view, TableView) else None

    @property
    def solo(self) -> bool:
        return self.table is not None and is_solo(self.table)

    @property
    def has_company(self) -> bool:
        """Whether anyone could hear the chat. A table that listens may have watchers."""
        view = self.table
        return isinstance(self.view, LobbyView) if view is None else not self.solo or bool(view.addresses)

    @property
    def phase(self) -> ScreenPhase:
        if isinstance(self.view, LobbyView):
            return ScreenPhase.LOBBY
        if not isinstance(self.view, TableView):
            return ScreenPhase.WAITING
        if self.view.pause:
            return ScreenPhase.PAUSED
        if self.result:
            return ScreenPhase.RESULT
        return ScreenPhase.STANDINGS if self.view.stage is Stage.OVER else ScreenPhase.PLAYING

    def hears(self, said: events.Said) -> bool:
        return self.muting.hears(said)

    def dismiss(self) -> None:
        self.result = self.ending = None
        self.overtaken = False

    def take(self, update: Update) -> None:
        if isinstance(update.view, Connecting | LobbyView | TableView):
            self.view = update.view
        view = self.table
        for event in update.events:
            if view is not None:
                self._follow(Told.at(view, event), view)
            elif isinstance(event, events.Said) and self.hears(event):
                self.story.append(Told(event, None, (), None))

    def _follow(self, told: Told, view: TableView) -> None:
        match event := told.event:
            case events.Said():
                if not self.hears(event):
                    return
            case events.Started():
                self.dismiss()
                self.notice, self.game_end, self.remarks = None, None, []
                return
            case events.Dealt():
                self.passed, self.notice = set(), None
            case events.Played(seat=seat):
                self.passed.discard(seat)
                self._moved()
            case events.Passed(seat=seat):
                self.passed.add(seat)
                self._moved()
                if seat == view.you:
                    self._tell(told, moves=1)
            case events.RoundEnded(result=result):
                self.result, self.ending = result, as_round_ended(view, result)
                self.overtaken, self.passed, self.notice = False, set(), None
            case events.YourTurn():
                if self.notice and not isinstance(self.notice.event, events.NotPlayed):
                    self.notice = None
                return
            case events.Hinted() | events.NotPlayed():
                self._tell(told, moves=1)
                return
            case events.GameEnded():
                self.game_end = event
            case events.Caught() | events.RecordNotWritten():
                self.remarks = [*self.remarks[1 - MAX_REMARKS :], told]
                self._tell(told, moves=3)
            case (
                events.Left()
                | events.Back()
                | events.Redealt()
                | events.CarriedOn()
                | events.ClockRanOut()
                | events.LatestInUse()
                | events.Waiting()
                | events.Arrived()
                | events.Away()
                | events.Here()
                | events.NewKeeper()
            ):
                self._tell(told, moves=3)
            case _:
                assert_never(event)
        self.story.append(told)

    def _tell(self, told: Told, moves: int) -> None:
        self.notice, self._notice_moves = told, moves

    def _moved(self) -> None:
        self.overtaken = self.result is not None
        self._notice_moves -= 1
        if self._notice_moves <= 0:
            self.notice = None
