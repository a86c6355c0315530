"""What the parts of the table's screen share."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual.message import Message

from sixes_tui.table.intents import Intent
from sixes_tui.ui.app.kit.page import Key
from sixes_tui.ui.app.kit.picture import Picture
from sixes_tui.ui.app.table.sitting import Sitting


@dataclass
class Wish(Message):
    """Something to ask of the table."""

    intent: Intent


class Panel(Picture):
    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self.sitting = sitting

    def keys(self) -> Sequence[Key]:
        return ()
