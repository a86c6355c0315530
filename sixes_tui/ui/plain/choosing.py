"""Asks for one of some numbered choices, away from a table."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from sixes_tui.ui.console import Console
from sixes_tui.ui.language import _
from sixes_tui.ui.plain.vocabulary import read_command

T = TypeVar("T")


def pick(
    console: Console,
    title: str,
    choices: Sequence[tuple[str, T]],
    ask: Callable[[str], str | None] | None = None,
) -> T | None:
    """The choice whose number the person types, or None if they back out. `ask` replaces the console's."""
    numbered = {str(number): choice for number, choice in enumerate(choices, 1)}
    console.say(title, *(f"{number}: {label}" for number, (label, _value) in numbered.items()))
    while (answer := (ask or console.ask)(_("Type a number, or 0 to leave."))) not in numbered:
        if answer is None or answer == "0" or read_command(answer)[0] == "quit":
            return None
    return numbered[answer][1]
