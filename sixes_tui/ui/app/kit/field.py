"""Textual's text field, made to take any paste and to keep quick keys in their order."""

import re
import unicodedata

from textual import events
from textual.binding import Binding
from textual.geometry import Region
from textual.widgets import Input

from sixes_tui.ui.language import _

CUT_SECONDS = 5
_JOINERS = "\u200c\u200d"
_LINE_BREAKS = re.compile(r"\r\n|[\t-\r\x85\u2028\u2029]")
# Each editing key's action. Enter belongs to the field's owner, and the clipboard to the terminal.
_EDITS = {
    binding.key: binding.action
    for binding in Binding.make_bindings(Input.BINDINGS)
    if binding.action not in ("submit", "cut", "copy", "paste")
} | {
    **dict.fromkeys(("alt+backspace", "ctrl+backspace"), "delete_left_word"),
    **dict.fromkeys(("alt+d", "ctrl+delete"), "delete_right_word"),
    **dict.fromkeys(("alt+b", "alt+left"), "cursor_left_word"),
    **dict.fromkeys(("alt+f", "alt+right"), "cursor_right_word"),
}


def one_line(text: str) -> str:
    """Line ends and tabs become spaces, and characters that would command a terminal are dropped."""
    return "".join(
        char
        for char in _LINE_BREAKS.sub(" ", text.strip("\r\n"))
        if unicodedata.category(char) not in ("Cc", "Cf", "Cs") or char in _JOINERS
    )


class Field(Input):
    def __init__(self, limit: int) -> None:
        super().__init__(compact=True, select_on_focus=False)
        self.limit = limit
        self.cursor_blink = False  # It would cost a slow link bytes for as long as the field is open.

    def type_in(self, text: str) -> None:
        """Put as much of `text` at the cursor as fits, and say so if that is not all."""
        text = one_line(text)
        room = max(self.limit - len(self.value) + len(self.selected_text), 0)
        self.replace(text[:room], *self.selection)
        self.call_after_refresh(self.show_cursor)
        if len(text) > room:
            self.app.clear_notifications()
            words = _("Only {n} characters fit. The rest was cut.").format(n=self.limit)
            self.notify(words, markup=False, timeout=CUT_SECONDS)

    async def edit(self, event: events.Key) -> bool:
        """Returns whether the key was one for a field. A binding would act only after the letters that
        were typed behind it."""
        if event.character and one_line(event.character) == event.character:
            self.type_in(event.character)
        elif event.key in _EDITS:
            await self.run_action(_EDITS[event.key])
        else:
            return False
        return True

    async def on_key(self, event: events.Key) -> None:
        if await self.edit(event):
            event.stop()
            event.prevent_default()

    def on_paste(self, event: events.Paste) -> None:
        self.type_in(event.text)
        event.stop()
        event.prevent_default()

    def on_resize(self) -> None:
        self.show_cursor()

    def show_cursor(self) -> None:
        """Textual scrolls to it before it has measured the new text, and so stops short after a paste."""
        x = self.cursor_screen_offset.x - self.content_region.x + self.scroll_offset.x
        self.scroll_to_region(Region(x, 0, 1, 1), force=True, animate=False)
