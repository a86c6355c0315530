"""The dialogs of the table's screen."""

from collections.abc import Callable
from functools import partial

from sixes_tui.table.api.events import Said
from sixes_tui.table.api.failures import Failure, Trouble
from sixes_tui.table.api.views import Holder, LobbyView
from sixes_tui.ui.app.kit.dialog import Dialog, yes_or_no
from sixes_tui.ui.app.kit.form import Action, Choice, Row, Text, TextField
from sixes_tui.ui.app.pages.house_rules import MAX_PASSWORD
from sixes_tui.ui.app.table.screen_state import ScreenState
from sixes_tui.ui.language import _
from sixes_tui.ui.words import failure_text


def password(failure: Failure, then: Callable[[str], object], cancel: Callable[[], object]) -> Dialog:
    typed = ""

    def keep(text: str) -> None:
        nonlocal typed
        typed = text

    def submit() -> None:
        then(typed)

    def rows() -> list[Row]:
        entry = TextField(_("Password"), typed, MAX_PASSWORD, keep, secret=True)
        return [entry, Text(), Action(_("Join"), submit), Action(_("Cancel"), cancel)]

    what, advice = failure_text(failure)
    if failure.trouble is Trouble.PASSWORD_NEEDED:
        advice = _("Ask the host for it.")
    return Dialog(what, [advice], rows, submit=submit, cancel=cancel)


def leave(state: ScreenState, then: Callable[[], object], *, guest: bool) -> Dialog:
    view = state.view
    if isinstance(view, LobbyView):
        words = [_("The table closes for everyone.")] if view.you == 0 else []
    elif state.table is None or state.table.you is None or state.table.game.over:
        words = []
    elif state.solo:
        words = [_("The game is saved. “sixes resume” or the menu brings it back.")]
    elif guest:
        words = [_("The others can play on without you.")]
    else:
        words = [_("The others can play on without you. “sixes resume” asks for your seat back.")]
    return Dialog(_("Leave the table?"), words, yes_or_no(_("Leave"), then, _("Stay")))


def mute(state: ScreenState) -> Dialog:
    view, muting, names = state.view, state.muting, []
    if isinstance(view, LobbyView):
        names = [name for at, name in enumerate(view.names) if at != view.you]
    elif table := state.table:
        names = [s.name for at, s in enumerate(table.seats) if at != table.you and s.holder is not Holder.BOT]
    names += [t.event.name for t in state.story if isinstance(t.event, Said) and not t.event.yours]
    names = list(dict.fromkeys([*names, *muting.names]))
    states = {False: _("heard"), True: _("muted")}

    def rows() -> list[Row]:
        return [
            *(Choice(name, muting.is_muted(name), states, partial(muting.set_muted, name)) for name in names),
            Choice(_("Everyone"), muting.everyone, states, partial(setattr, muting, "everyone")),
            Text(),
            Action(_("Done"), lambda: None),
        ]

    return Dialog(_("Mute the chat"), [_("Nobody is told.")], rows)
