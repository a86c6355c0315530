"""`--json`: a table as JSON lines out and one card a line in. Programs depend on every name here."""

import json
from collections import deque
from collections.abc import Callable, Iterable
from typing import Any, assert_never

from sixes_tui.rules import Card, Game, Rules, UnreadableCard, parse_card
from sixes_tui.table.api import events, intents
from sixes_tui.table.api.client import Client, Update
from sixes_tui.table.api.failures import Failure
from sixes_tui.table.api.views import Door, LobbyView, Pause, TableView
from sixes_tui.ui import words
from sixes_tui.ui.console import Console, Typed
from sixes_tui.ui.language import _
from sixes_tui.ui.rule_descriptions import HOUSE_RULES

Line = dict[str, Any]

_COMMANDS: dict[str, intents.Intent] = {
    "start": intents.Start(),
    "carry on": intents.CarryOn(),
    "rejoin": intents.Rejoin(),
}


def emit(console: Console, line: Line) -> None:
    console.say(json.dumps(line))


def cards_json(cards: Iterable[Card] | None) -> list[str] | None:
    return None if cards is None else [str(card) for card in cards]


def rules_json(rules: Rules) -> Line:
    return {rule.field: rule.value(rules) for rule in HOUSE_RULES}


def failure_json(failure: Failure) -> Line:
    return {
        "event": "error",
        "message": " ".join(words.failure_text(failure)),
        "reason": failure.trouble.value,
    }


def event_json(event: events.Event, game: Game) -> Line | None:
    """None for an event that programs are not told of."""
    match event:
        case events.Started(seat=seat, names=names, chips=chips):
            return {
                "event": "start",
                "seat": seat,
                "names": names,
                "chips": chips,
                "rules": rules_json(game.rules),
            }
        case events.Dealt(round=number, dealer=dealer, cards=cards):
            return {"event": "hand", "round": number, "dealer": dealer, "cards": cards_json(cards)}
        case events.YourTurn(legal=legal):
            return {"event": "turn", "legal": cards_json(legal)}
        case events.Played(seat=seat, card=card):
            return {"event": "play", "seat": seat, "card": str(card)}
        case events.Passed(seat=seat):
            return {"event": "pass", "seat": seat}
        case events.RoundEnded(result=result):
            return {
                "event": "round_end",
                "round": result.round,
                "winner": result.winner,
                "chips": result.chips,
                "hands": [cards_json(hand) for hand in result.dealt],
            }
        case events.GameEnded():
            return {
                "event": "game_end",
                "winners": event.winners,
                "chips": event.chips,
                "head": event.head,
                "signers": event.signers,
                "carried_on": event.carried_on,
                "alone": event.alone,
            }
        case events.Left(seat=seat):
            return {"event": "left", "seat": seat}
        case events.Back(seat=seat):
            return {"event": "back", "seat": seat}
        case events.CarriedOn(forfeits=forfeits):
            return {"event": "carried_on", "forfeits": forfeits}
        case events.Caught(seat=seat, reason=reason, bots=bots):
            return {"event": "caught", "seat": seat, "reason": reason, "bots": bots}
        case events.Said(name=name, text=text):
            return {"event": "chat", "name": name, "text": text}
        case events.NotPlayed(card=card, objection=objection):
            return {
                "event": "error",
                "message": f"{card}: {words.objection_text(card, objection, game, 'french')}",
            }
        case events.RecordNotWritten(copy=copy):
            return _warning(event, game, "record not written", copy=copy and str(copy))
        case events.LatestInUse(game=latest):
            return _warning(event, game, "latest in use", game=latest)
        case events.Waiting():
            return {"event": "waiting"}
        case events.Arrived(name=name):
            return {"event": "arrived", "name": name}
        case events.Away(seat=seat):
            return {"event": "away", "seat": seat}
        case events.Here(seat=seat):
            return {"event": "here", "seat": seat}
        case events.NewKeeper(name=name, yours=yours):
            return {"event": "host", "name": name, "you": yours}
        case events.Redealt() | events.ClockRanOut() | events.Hinted():
            return None
    assert_never(event)


def _warning(event: events.Event, game: Game, reason: str, /, **fields: object) -> Line:
    message = words.event_text(event, game, (), None, "french")
    return {"event": "warning", "message": message, "reason": reason, **fields}


def _pause_json(pause: Pause) -> Line:
    return {
        "cause": pause.cause.value,
        "seats": pause.seats,
        "rejoin": pause.can_rejoin,
        "left": pause.left,
        "walkout": pause.walkout,
        "may_be_over": pause.may_be_over,
    }


def run_json(client: Client, console: Console, door: Callable[[], Door | None]) -> int:
    """Play one game, and return the exit code. `door` tells of the SSH door, once there is a table."""
    table = _JsonTable(client, console, door)
    with console.seated(client):
        while table.exit_code is None:
            table.step(console.next())
    return table.exit_code


class _JsonTable:
    def __init__(self, client: Client, console: Console, door: Callable[[], Door | None]) -> None:
        self._door = door
        self.exit_code: int | None = None
        self._client = client
        self._console = console
        self._view: LobbyView | TableView | None = None
        self._shown: dict[str, Line | None] = {}
        self._commands: deque[intents.Intent] = deque()
        self._answers: deque[str] = deque()
        self._legal: tuple[Card, ...] = ()
        """Not empty while a `turn` waits for its answer."""
        self._overdue = 0
        """Turns that ended unanswered. Their answers may yet come, and are not meant for a later turn."""

    def step(self, item: Typed | Update) -> None:
        if isinstance(item, Update):
            self._update(item)
        elif item.line is not None:
            self._take(item.line)
        while self._view and self._commands:
            self._client.send(self._commands.popleft())
            self._console.used()
        while self.exit_code is None and self._answers and self._answer(self._answers[0]):
            self._answers.popleft()
            self._console.used()
        if self.exit_code is None and self._legal and self._console.ended:
            self._error(_("A card was needed, but standard input has ended. --auto LEVEL lets a bot play."))
            self.exit_code = 1

    def _take(self, line: str) -> None:
        word, _space, rest = line.partition(" ")
        if word.lower() == "say":
            self._commands.append(intents.Say(rest))
        elif line.lower() in _COMMANDS:
            self._commands.append(_COMMANDS[line.lower()])
        else:
            self._answers.append(line)

    def _answer(self, line: str) -> bool:
        """Act on `line`, unless it must wait for a turn."""
        if line.lower() == "quit":
            self.exit_code = 0
            return True
        try:
            card, problem = parse_card(line), ""
        except UnreadableCard as error:
            card, problem = None, str(error)
        if self._overdue and card not in self._legal:
            self._overdue -= 1
        elif not self._legal:
            return False
        elif card is None:
            self._error(problem)
            emit(self._console, {"event": "turn", "legal": cards_json(self._legal)})
        else:
            self._legal = ()
            self._client.send(intents.Play(card))
        return True

    def _update(self, update: Update) -> None:
        view = update.view
        if isinstance(view, LobbyView | TableView):
            if self._view is None:
                self._listening(view)
            self._view = view
        if isinstance(view, LobbyView):
            self._changed("lobby", {"names": view.names})
        for event in update.events:
            self._event(event)
            if self.exit_code is not None:
                return
        if isinstance(view, TableView):
            self._changed("code", {"code": view.code} if view.code else None)
            self._changed("paused", _pause_json(view.pause) if view.pause else None)
        elif isinstance(view, Failure):
            emit(self._console, failure_json(view))
            self.exit_code = 1

    def _listening(self, view: LobbyView | TableView) -> None:
        door = self._door()
        if view.addresses and (view.you == 0 or door):
            ssh = {"ssh": door.address, "fingerprint": door.fingerprint} if door else {}
            emit(self._console, {"event": "listening", "address": view.addresses[0], **ssh})

    def _changed(self, name: str, fields: Line | None) -> None:
        if fields and fields != self._shown.get(name):
            emit(self._console, {"event": name, **fields})
        self._shown[name] = fields

    def _event(self, event: events.Event) -> None:
        view = self._view
        if line := event_json(event, view.game if isinstance(view, TableView) else Game.new(Rules())):
            emit(self._console, line)
        match event:
            case events.YourTurn(legal=legal):
                self._overdue += bool(self._legal)
                self._legal = legal
            case events.Played() | events.Dealt() | events.CarriedOn() if self._legal:
                self._legal = ()
                self._overdue += 1
            case events.RoundEnded():
                self._client.send(intents.Ready())
            case events.GameEnded():
                self.exit_code = 0

    def _error(self, message: str) -> None:
        emit(self._console, {"event": "error", "message": message})
