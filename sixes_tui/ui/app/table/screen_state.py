"""What the screen remembers of a table besides the latest view: the story so far, and a result on show."""

from collections import deque
from dataclasses import dataclass, replace
from enum import StrEnum

from sixes_tui.rules import Card, Game
from sixes_tui.table.api import events
from sixes_tui.table.api.client import Update
from sixes_tui.table.api.views import Connecting, LobbyView, RoundResult, Stage, TableView
from sixes_tui.ui.muting import Muting

MAX_STORY = 400
"""Lines kept to scroll back through, so that a flood of chat cannot fill the memory."""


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
        self._dealer = 0
        self._plays: list[tuple[int, Card]] = []
        self._notice_moves = 0

    @property
    def table(self) -> TableView | None:
        return self.view if isinstance(self.view, TableView) else None

    @property
    def solo(self) -> bool:
        view = self.table
        return view is not None and view.you is not None and view.peers == 1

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

    @property
    def muted(self) -> set[str]:
        return set(self.muting.names)

    @muted.setter
    def muted(self, names: set[str]) -> None:
        for name in self.muted | names:
            self.muting.set_muted(name, name in names)

    @property
    def silent(self) -> bool:
        return self.muting.everyone

    @silent.setter
    def silent(self, silent: bool) -> None:
        self.muting.everyone = silent

    def dismiss(self) -> None:
        self.result = self.ending = None
        self.overtaken = False

    def take(self, update: Update) -> None:
        if isinstance(update.view, Connecting | LobbyView | TableView):
            self.view = update.view
        view = self.table
        for event in update.events:
            if isinstance(event, events.Said):
                if self.hears(event):
                    self.story.append(Told(event, None, (), None))
            elif view is not None:
                self._follow(Told(event, view.game, tuple(seat.name for seat in view.seats), view.you), view)

    def _follow(self, told: Told, view: TableView) -> None:
        match told.event:
            case events.Started():
                self.dismiss()
                self.notice = None
                return
            case events.Dealt(dealer=dealer):
                self._dealer, self._plays, self.passed, self.notice = dealer, [], set(), None
            case events.Played(seat=seat, card=card):
                self._plays.append((seat, card))
                self.passed.discard(seat)
                self._moved()
            case events.Passed(seat=seat):
                self.passed.add(seat)
                self._moved()
                if seat == view.you:
                    self._tell(told, moves=2)
            case events.RoundEnded(result=result):
                self.result, self.ending = result, self._ending(view, result)
                self.overtaken, self.passed, self.notice = False, set(), None
            case events.YourTurn():
                if self.notice and not isinstance(self.notice.event, events.NotPlayed):
                    self.notice = None
                return
            case events.Hinted() | events.NotPlayed():
                self._tell(told, moves=1)
                return
            case events.GameEnded():
                pass
            case _:
                self._tell(told, moves=3)
        self.story.append(told)

    def _tell(self, told: Told, moves: int) -> None:
        self.notice, self._notice_moves = told, moves

    def _moved(self) -> None:
        self.overtaken = self.result is not None
        self._notice_moves -= 1
        if self._notice_moves <= 0:
            self.notice = None

    def _ending(self, view: TableView, result: RoundResult) -> TableView:
        owners, players = view.game.rules.owners(self._dealer), [seat for seat, _card in self._plays]
        game = replace(
            view.game,
            round=result.round,
            dealer=self._dealer,
            played=frozenset(card for _seat, card in self._plays),
            counts=tuple(owners.count(seat) - players.count(seat) for seat in range(len(view.seats))),
            chips=result.chips,
            pot=0,
            turn=None,
            round_over=True,
            winner=result.winner,
        )
        seats = tuple(replace(seat, face_up=()) for seat in view.seats)
        last = self._plays[-1] if self._plays else None
        return replace(view, stage=Stage.REVEALING, game=game, seats=seats, hand=(), legal=(), last_play=last)
