"""The title bar of the table's screen: where you are, and what has been verified."""

from collections.abc import Sequence

from sixes_tui.table.api.views import LobbyView
from sixes_tui.ui.app.kit.text import Line
from sixes_tui.ui.app.table.screen_state import ScreenPhase, ScreenState
from sixes_tui.ui.language import _
from sixes_tui.ui.words.practice import practice_name
from sixes_tui.ui.words.trust import bots_unchecked


def heading(state: ScreenState) -> str:
    view = state.ending if state.phase is ScreenPhase.RESULT else state.table
    if state.phase is ScreenPhase.LOBBY and (room := state.room):
        return _table_name(room) + (
            " · " + _("watching") if room.your_name is None and not state.kept else ""
        )
    if view is None:
        return ""
    if state.phase is ScreenPhase.STANDINGS:
        words = _("game over")
    elif view.game.rules.rounds:
        words = _("round {n} of {last}").format(n=view.game.round, last=view.game.rules.rounds)
    else:
        words = _("round {n}").format(n=view.game.round)
    return words + (" · " + _("watching") if view.you is None else "")


def _table_name(room: LobbyView) -> str:
    if room.seatless_keeper or room.leader_name is None:
        return _("standing table")
    return _("{name}'s table").format(name=room.leader_name)


def badges(state: ScreenState) -> Sequence[Line]:
    if (view := state.table) is None:
        return ()
    if view.practice:
        badge = (f" {_('practice')} ", "cursor")
        return [[(practice_name(view.practice) + "  ", "muted"), badge], [badge]]
    code = [(view.code + "  ", "accent")] if view.code and not state.solo else []
    label = [(_("table") + " ", "muted")] if code else []
    if not view.checks.shuffles:
        return [label + code, code]
    if bots_unchecked(view):
        warning = ("! " + _("bots not checked"), "bad")
        return [[*code, ("✓ " + _("deal verified") + "  ", "good"), warning], [*code, warning], [warning]]
    full = ("✓ " + (_("deal and passes verified") if view.checks.passes else _("deal verified")), "good")
    return [
        [*label, *code, full],
        [*code, ("✓ " + _("verified"), "good")],
        [*code, ("✓", "good")],
        [("✓", "good")],
    ]
