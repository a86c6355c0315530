"""One table in plain mode, from the lobby to the rematch."""

from collections import deque
from typing import assert_never

from sixes_tui.rules import Card, Suit, UnreadableCard, parse_card
from sixes_tui.table.api import events, intents
from sixes_tui.table.api.client import Client, Player, Update
from sixes_tui.table.api.failures import Failure
from sixes_tui.table.api.text import MAX_CHAT, clean
from sixes_tui.table.api.views import Connecting, LobbyView, TableView
from sixes_tui.ui import words
from sixes_tui.ui.console import Console, Typed
from sixes_tui.ui.language import _
from sixes_tui.ui.muting import Muting
from sixes_tui.ui.plain import telling
from sixes_tui.ui.plain.commentary import Commentary
from sixes_tui.ui.plain.lobby import LobbyCommands
from sixes_tui.ui.plain.reports import rules_lines
from sixes_tui.ui.plain.vocabulary import (
    help_lines,
    not_now,
    pace_names,
    read_command,
    read_pace,
    read_suit,
)
from sixes_tui.ui.settings import MAX_PACE, Settings


def run_plain(
    client: Client, console: Console, settings: Settings, player: Player, *, guest: bool = False
) -> int:
    """Play until the person leaves, and return the exit code. Raises the table's `Failure`."""
    table = _PlainTable(client, console, settings, player, guest)
    if guest:
        console.say(words.guest_notice())
    try:
        with console.seated(client):
            while table.exit_code is None:
                table.step(console.next())
    finally:
        console.put_back(table.waiting)
    return table.exit_code


class _PlainTable:
    def __init__(
        self, client: Client, console: Console, settings: Settings, player: Player, guest: bool
    ) -> None:
        self.exit_code: int | None = None
        self.waiting: deque[str] = deque()
        """Lines that came down a pipe before they were due."""
        self._client = client
        self._console = console
        self._say = console.say
        self._settings = settings
        self._deck = settings.deck_for()
        self._bell = settings.bell and console.interactive
        self._auto = player.auto is not None
        self._pace = player.pace
        self._guest = guest
        self._view: Connecting | LobbyView | TableView | None = None
        self._asked = False
        """The choices have been read out, and no card has been sent since."""
        self._hint_due = False
        self._ended = False
        self._muting = Muting()
        self._lobby = LobbyCommands(client)
        self._commentary = Commentary()

    def step(self, item: Typed | Update) -> None:
        if isinstance(item, Update):
            self._update(item)
        elif item.line is not None:
            self.waiting.append(item.line)
        while self.exit_code is None and (line := self._next_due()) is not None:
            self.waiting.remove(line)
            self._obey(line)
            self._console.used()
        if self.exit_code is None and self._console.ended and not self.waiting:
            self._input_ended()

    def _next_due(self) -> str | None:
        if self.waiting and self._due(self.waiting[0]):
            return self.waiting[0]
        if isinstance(self._view, TableView) and self._view.pause:  # A card must not block the way out.
            ways_out = ("carry on", "rejoin", "quit")
            return next((line for line in self.waiting if read_command(line)[0] in ways_out), None)
        return None

    def _due(self, line: str) -> bool:
        """A person is answered at once. A pipe's lines wait until the table wants something."""
        view, command = self._view, read_command(line)[0]
        if self._console.interactive:
            return True
        if isinstance(view, LobbyView):
            return command not in (None, "hand", "table", "suit", "recent", "hint", "rematch")
        if not isinstance(view, TableView) or self._hint_due:
            return False
        idle = self._auto or view.you is None or view.pause is not None
        return self._asked or self._ended or command in ("say", "pace") or (idle and command is not None)

    def _input_ended(self) -> None:
        view = self._view
        if self._console.interactive:  # Ctrl+D.
            self._quit()
        elif self._ended and isinstance(view, TableView) and view.you not in view.rematch:
            self.exit_code = 0
        elif self._asked and not self._hint_due:
            self._say(_("A card was needed, but standard input has ended. --auto LEVEL lets a bot play."))
            self.exit_code = 1

    def _update(self, update: Update) -> None:
        old, view = self._view, update.view
        if isinstance(view, Failure):
            raise view
        self._view = view
        if isinstance(view, Connecting) and view != old:
            self._say(_("Connecting to {address}…").format(address=clean(view.address, MAX_CHAT)))
        elif isinstance(view, LobbyView):
            self._deck = self._settings.deck_for(view.rules)
            self._say(*telling.lobby_changes(old if isinstance(old, LobbyView) else None, view))
        elif isinstance(view, TableView):
            self._deck = self._settings.deck_for(view.game.rules)
        for event in update.events:
            if isinstance(view, TableView):
                self._tell(event, view)
            elif isinstance(event, events.Said):  # All else happens in a game.
                self._chat(event)
        if isinstance(view, TableView):
            self._say(*telling.table_changes(old if isinstance(old, TableView) else None, view))
            if not view.legal:
                self._asked = self._hint_due = False

    def _tell(self, event: events.Event, view: TableView) -> None:
        game, names, deck = view.game, telling.names_of(view), self._deck
        line = words.event_text(event, game, names, view.you, deck)
        match event:
            case events.Started():
                self._ended = False
                order = words.listing(names[seat] for seat in game.rules.seats_from(0))
                self._say(line, _("In order of play: {names}. Type help at any time.").format(names=order))
            case events.Dealt(cards=cards):
                self._commentary.deal(event, game)
                self._say(line, _("The deal is verified."), *([telling.hand(cards, deck)] if cards else []))
            case events.YourTurn():
                self._prompt(view, ring=self._bell)
            case events.Played() | events.Passed():
                self._say(self._commentary.move(event, game, names, view.you, deck))
            case events.Said():
                self._chat(event)
            case events.Hinted():
                self._hint_due = False
                self._say(line)
            case events.RoundEnded():
                self._say(*telling.round_result(event, game, names, view.you, deck), "")
                self._client.send(intents.Ready())  # The lines stay there to be read.
            case events.GameEnded():
                self._ended = True
                self._say(*telling.game_result(event, view.results, game, names, view.you, deck))
                if self._auto or view.you is None:
                    self.exit_code = 0
                else:
                    self._say(_("Type rematch or quit."))
            case (
                events.Left()
                | events.Back()
                | events.Redealt()
                | events.CarriedOn()
                | events.Caught()
                | events.ClockRanOut()
                | events.NotPlayed()
                | events.RecordNotWritten()
                | events.LatestInUse()
                | events.Waiting()
                | events.Arrived()
                | events.Away()
                | events.Here()
                | events.NewKeeper()
            ):
                self._say(line)
            case unhandled:
                assert_never(unhandled)

    def _chat(self, said: events.Said) -> None:
        if self._muting.hears(said):
            self._say(_("{name} says: {text}").format(name=said.name, text=said.text))

    def _prompt(self, view: TableView, *, ring: bool = False) -> None:
        if view.legal:
            self._asked = True
            self._say(
                telling.columns(view.game, self._deck, finished=False), telling.hand(view.hand, self._deck)
            )
            self._say(telling.choices(view, self._deck) + "\a" * ring)

    def _obey(self, line: str) -> None:
        view, (command, rest) = self._view, read_command(line)
        if command == "quit":
            self._quit()
        elif not isinstance(view, LobbyView | TableView):
            self._say(_("Still connecting. Type quit to give up."))
        elif command == "help":
            self._say(*help_lines(lobby=isinstance(view, LobbyView), host=view.you == 0))
        elif command == "say" and rest:
            self._client.send(intents.Say(rest))
        elif command == "mute":
            self._mute(clean(rest, MAX_CHAT))
        elif command == "pace":
            self._change_pace(rest)
        elif command == "rules":
            self._say(
                *rules_lines(view.rules if isinstance(view, LobbyView) else view.game.rules, self._deck)
            )
        elif command == "trust":
            if isinstance(view, TableView):
                self._say(_("Verified on this computer:"), *words.checks_text(view.checks))
            self._say(_("What still rests on trust:"), *words.trust_limits(view, guest=self._guest))
        elif isinstance(view, LobbyView):
            self._say(*self._lobby.obey(command, rest, view))
        else:
            self._at_table(command, rest, view)

    def _at_table(self, command: str | None, rest: str, view: TableView) -> None:
        seated = view.you is not None
        match command:
            case None | "suit" | "table" | "hand" if (suit := read_suit(rest)) is not None:
                self._say(*telling.one_suit(view, suit, self._deck))
            case None if rest:
                self._play(rest, view)
            case None if view.legal:
                self._prompt(view)
            case "suit":
                names = ", ".join(words.suit_name(suit, self._deck) for suit in Suit)
                self._say(_("Name a suit: {suits}.").format(suits=names))
            case "recent":
                count = int(rest) if rest.isdecimal() else 0
                self._say(*self._commentary.recent(count or view.game.rules.players))
            case None | "table":
                self._say(telling.columns(view.game, self._deck))
            case "hand":
                self._say(telling.hand(view.hand, self._deck))
            case "players":
                self._say(*telling.seats(view, self._deck))
            case "hint" if not view.options.hints:
                self._say(_("Hints are off at this table."))
            case "hint" if self._asked:
                self._hint_due = True
                self._client.send(intents.AskHint())
            case "carry on" if view.pause and seated:
                self._client.send(intents.CarryOn())
            case "rejoin" if view.pause and view.pause.can_rejoin:
                self._client.send(intents.Rejoin())
            case "rematch" if self._ended and seated:
                self._ended = False
                self._client.send(intents.Rematch())
            case _:
                self._say(not_now())

    def _play(self, text: str, view: TableView) -> None:
        numbered = {str(number): card for number, card in enumerate(view.legal, 1)}
        card: Card | None
        try:
            card = numbered.get(text) or parse_card(text)
        except UnreadableCard:
            card = None
        if card is None and not text.isdecimal():
            self._say(
                _("“{text}” is neither a card nor a command. Type help for the list.").format(
                    text=clean(text, 40)
                )
            )
        elif not self._asked:
            self._say(_("Type rematch or quit.") if self._ended else _("It is not your turn yet."))
        elif card is None:
            self._say(_("There is no such choice."), telling.choices(view, self._deck))
        else:
            self._asked = False
            self._client.send(intents.Play(card))

    def _mute(self, name: str) -> None:
        if name:
            muted = not self._muting.is_muted(name)
            self._muting.set_muted(name, muted)
        else:
            muted = self._muting.everyone = not self._muting.everyone
        line = _("Chat from {name} is hidden.") if muted else _("Chat from {name} is shown.")
        self._say(line.format(name=name or _("everyone")))

    def _change_pace(self, text: str) -> None:
        if (seconds := read_pace(text)) is not None:
            self._pace = seconds
            self._client.send(intents.SetPace(seconds))
        self._say(_("Bots on this computer wait {n:g} s before a move.").format(n=self._pace))
        if seconds is None:
            advice = _("To change that, type pace and {paces}, or seconds from 0 to {most}.")
            self._say(advice.format(paces=", ".join(pace_names().values()), most=MAX_PACE))

    def _quit(self) -> None:
        view = self._view
        if isinstance(view, TableView) and view.you is not None and not view.game.over and not self._guest:
            self._say(_("The game is saved. “sixes resume” comes back to it."))
        self.exit_code = 0
