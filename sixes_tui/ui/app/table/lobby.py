"""Before the game: how friends get in, who is seated, the rules, and a line on trust."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType

from sixes_tui.table.api.intents import Configure, Intent, Remove, Start
from sixes_tui.table.api.views import LobbyView
from sixes_tui.ui.app.kit.canvas import Canvas
from sixes_tui.ui.app.kit.dialog import Dialog, yes_or_no
from sixes_tui.ui.app.kit.form import Action
from sixes_tui.ui.app.kit.page import Key
from sixes_tui.ui.app.kit.picture import Prose, button_face
from sixes_tui.ui.app.kit.text import Line, bullets, cut, pad, width, wrap
from sixes_tui.ui.app.pages.house_rules import EditRules
from sixes_tui.ui.app.table.panel import Panel, SendIntent
from sixes_tui.ui.app.table.screen_state import ScreenState
from sixes_tui.ui.derived import without_bots
from sixes_tui.ui.language import _, ngettext
from sixes_tui.ui.words import guest_notice, join_line, options_summary, rules_summary, rules_text, ssh_line
from sixes_tui.ui.words.trust import lobby_notes, trust_line


def _lobby(state: ScreenState) -> LobbyView | None:
    return state.view if isinstance(state.view, LobbyView) else None


class LobbyPanel(Prose):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "start"),
        Binding("enter", "offer_start"),
        Binding("n", "no_bots"),
        Binding("e", "edit"),
        Binding("r", "remove"),
        Binding("c", "copy"),
    ]

    def __init__(self, state: ScreenState) -> None:
        super().__init__(self._lines)
        self.state = state

    @property
    def _hosted(self) -> LobbyView | None:
        view = _lobby(self.state)
        return view if view and view.you == 0 else None

    def keys(self) -> Sequence[Key]:
        if (view := self._hosted) is None:
            return []
        remove = [Key("r", _("remove"), spare=2)] * (len(view.names) > 1)
        return [
            Key("s", _("start")),
            *[Key("n", _("no bots"), spare=3)] * (without_bots(view) is not None),
            Key("e", _("change rules"), spare=1),
            *remove,
            Key("c", _("copy"), spare=6),
        ]

    def _send(self, intent: Intent) -> None:
        self.post_message(SendIntent(intent))

    def action_start(self) -> None:
        if self._hosted:
            self._send(Start())

    def action_offer_start(self) -> None:
        # One Enter too many, after a line of chat, must not shut friends out.
        if view := self._hosted:
            rows = yes_or_no(_("Start"), self.action_start, _("Wait"))
            self.app.push_screen(Dialog(_("Start the game?"), [_empty_seats(view)], rows))

    def action_no_bots(self) -> None:
        if (view := self._hosted) and (change := without_bots(view)):
            self._send(change)

    def action_edit(self) -> None:
        if view := self._hosted:
            self.app.push_screen(
                EditRules(
                    view.rules,
                    view.options,
                    people=lambda: len((self._hosted or view).names),
                    apply=lambda rules, options: self._send(Configure(rules, options)),
                )
            )

    def action_remove(self) -> None:
        if (view := self._hosted) and len(view.names) > 1:
            rows = [Action(name, partial(self._send, Remove(name))) for name in view.names[1:]]
            nobody = Action(_("Nobody"), lambda: None)
            self.app.push_screen(Dialog(_("Remove whom from the table?"), rows=lambda: [*rows, nobody]))

    def action_copy(self) -> None:
        if (view := _lobby(self.state)) and view.addresses:
            self.app.copy_to_clipboard(join_line(view.addresses[0], view.password))
            self.app.notify(_("Copied, if your terminal allows it."), markup=False)

    def _lines(self, room: int) -> list[Line]:
        if (view := _lobby(self.state)) is None:
            return []
        # From the roomiest, so that nothing has to be scrolled to on a screen that could hold it.
        for level in (3, 2, 1, 0):
            parts = self._parts(view, room, framed=level >= 2)
            if level == 3:
                sections = rules_text(view.rules, self.shell.settings.deck_for(view.rules))
                parts += [
                    [[(title, "accent")], *bullets(text, room, role="muted")] for title, text in sections
                ]
            gap: list[Line] = [[]] if level else []
            lines = [line for part in parts if part for line in (*gap, *part)][len(gap) :]
            if len(lines) <= self.size.height:
                break
        return lines

    def _parts(self, view: LobbyView, room: int, *, framed: bool) -> list[list[Line]]:
        guest = self.shell.guest
        return [
            wrap(guest_notice(), room, "bad") if guest else _invitation(view, room, framed=framed),
            [
                *_seated(view, room),
                *(line for note in lobby_notes(view) for line in wrap(note, room, "chip")),
            ],
            [
                *wrap([(_("Rules") + "  ", "accent"), (rules_summary(view.rules), "")], room),
                *wrap(options_summary(view.options), room, "muted"),
            ],
            wrap([(_("Trust") + " (f)  ", "accent"), (trust_line(view), "")], room),
        ]


def _invitation(view: LobbyView, room: int, *, framed: bool) -> list[Line]:
    lines: list[Line] = []
    if view.addresses:
        how, command = (_("Friends join by typing"), "accent"), join_line(view.addresses[0], view.password)
        if framed and width(command) + 4 <= room:
            rule = "─" * (width(command) + 2)
            middle = [("│ ", "chip"), (command, "strong"), (" │", "chip")]
            lines += [[how], [(f"╭{rule}╮", "chip")], middle, [(f"╰{rule}╯", "chip")]]
        elif width([how]) + 2 + width(command) <= room:
            lines.append([how, ("  " + command, "strong")])
        else:
            lines += [[how], *wrap(command, room, "strong")]
        if others := ", ".join(view.addresses[1:4]):
            lines += wrap(_("Also at {addresses}").format(addresses=others), room, "muted")
    if view.door:
        by_ssh = [(_("Or by SSH:") + " ", "muted"), (ssh_line(view.door), "strong")]
        lines += [by_ssh] if width(by_ssh) <= room else [by_ssh[:1], *wrap(by_ssh[1:], room)]
        lines += wrap(_("Key {fingerprint}").format(fingerprint=view.door.fingerprint), room, "muted")
    if view.password:
        lines += wrap(_("This table has a password."), room, "muted")
    return lines


def _seated(view: LobbyView, room: int) -> list[Line]:
    seats = view.rules.players
    count = _("{n} of {seats}").format(n=len(view.names), seats=seats)
    if view.watchers:
        count += " · " + ngettext("{n} watcher", "{n} watchers", view.watchers).format(n=view.watchers)
    across = min(room // 2, 40) if room >= 40 else room

    def seat(at: int) -> Line:
        if at >= len(view.names):
            return [("· ", "faint"), (pad(_("empty"), across - 2), "muted")]
        tags = [_("host")] * (at == 0) + [_("you")] * (at == view.you)
        tag = f" ({', '.join(tags)})" if tags else ""
        if width(view.names[at] + tag) + 3 > across and len(tags) > 1:
            tag = f" ({tags[-1]})"
        name = cut(view.names[at], across - 3 - width(tag))
        return [("• ", "good"), (name, "strong"), (pad(tag, across - 2 - width(name)), "muted")]

    down = seats if across == room else -(-seats // 2)
    rows = [[span for at in range(row, seats, down) for span in seat(at)] for row in range(down)]
    return [[(_("Seated") + "  ", "accent"), (count, "muted")], *rows]


def _empty_seats(view: LobbyView) -> str:
    empty = view.rules.players - len(view.names)
    if not empty:
        return _("Every seat is taken.")
    return ngettext("A bot takes the empty seat.", "Bots take the {n} empty seats.", empty).format(n=empty)


class LobbyFoot(Panel):
    def draw(self, canvas: Canvas) -> None:
        if (view := _lobby(self.state)) is None:
            return
        if view.you != 0:
            lines = wrap(
                _("Waiting for {name} to start the game.").format(name=view.names[0]),
                canvas.width - 3,
                "accent",
            )
            for y, line in enumerate(lines[: canvas.height], max(canvas.height - len(lines), 0) // 2):
                canvas.line(2, y, line)
            return
        offer, empty = _("Play without bots") if without_bots(view) else "", _empty_seats(view)
        y = (canvas.height - 1) // 2
        x = self.button(canvas, 2, y, "s", _("Start")) + 2
        end = canvas.width - (width(button_face("n", offer)) + 2 if offer else 0)
        if x + width(empty) < end:
            x = canvas.put(x, y, empty, "muted") + 2
        elif y + 1 < canvas.height:
            canvas.put(2, y + 1, cut(empty, canvas.width - 3), "muted")
        elif not offer:
            canvas.put(x, y, cut(empty, canvas.width - x), "muted")
        if offer and x - 2 <= end:
            self.button(canvas, x, y, "n", offer)
