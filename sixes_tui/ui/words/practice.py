"""What a practice game is called, and what sets it apart from a real one."""

from sixes_tui.table.api.practice import Practice
from sixes_tui.table.api.text import clean
from sixes_tui.ui.language import _

MAX_SHOWN_CODE = 100


def shown_code(practice: Practice) -> str:
    return clean(practice.code or "", MAX_SHOWN_CODE) or "?"


def practice_name(practice: Practice) -> str:
    """Such as `daily deal of 2030-03-09`."""
    if practice.day:
        return _("daily deal of {day}").format(day=practice.day.isoformat())
    if practice.code is None:
        return _("a game tried again")
    return _("deal “{code}”").format(code=shown_code(practice))


def practice_notice(practice: Practice) -> str:
    return _("Practice: {name}. It counts in no league and no win rate.").format(name=practice_name(practice))


def practice_limit() -> str:
    return _("This is practice. The deals are fixed and are no secret, so nothing is proved or counted.")
