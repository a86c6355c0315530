"""The app as its screens see it: the terminal, the settings, the launcher, and background work."""

import logging
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from rich.console import RenderableType
from textual._compositor import ChopsUpdate, LayoutUpdate
from textual.app import App
from textual.filter import LineFilter, Monochrome, NoColor
from textual.message_pump import MessagePump
from textual.screen import Screen

from sixes_tui.table.api.client import Client, Launcher, Player
from sixes_tui.table.api.failures import Failure, Trouble
from sixes_tui.table.api.intents import SetPace
from sixes_tui.ui.app.kit.output import AsciiOnly, Changes, Colourless, ScreenBuffer
from sixes_tui.ui.app.kit.themes import Palette
from sixes_tui.ui.driver import driver_class
from sixes_tui.ui.language import _, set_language
from sixes_tui.ui.look import Look, to_ascii
from sixes_tui.ui.settings import Settings, SettingsFile

T = TypeVar("T")

_SAVE_TITLE = "\x1b[22;2t"
RESTORE_TITLE = "\x1b[23;2t"
WARNING_SECONDS = 12
BACKGROUND = "screen-work"


def hand_over(to: MessagePump, call: Callable[..., object], *arguments: object) -> None:
    """From any thread, have `call` made on the screen's. Nothing happens if `to` is gone."""
    with suppress(RuntimeError):  # The event loop has closed.
        to.call_later(call, *arguments)


class Shell(App[None]):
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    def __init__(
        self,
        launch: Callable[[], Launcher],
        player: Player,
        settings: SettingsFile,
        look: Look,
        *,
        guest: bool,
        titles: bool,
    ) -> None:
        self._own_filters: list[LineFilter] = [AsciiOnly()] * look.ascii + [Colourless()] * (not look.colour)
        super().__init__(driver_class=driver_class())
        self.player = player
        self.look = look
        self.guest = guest
        self.clients: set[Client] = set()
        """Those not closed yet."""
        self.failure: Failure | None = None
        """What ended the app, to be told once the terminal is back."""
        self.your_turn = False
        self.window_title: str | None = None
        self._titles = titles
        self._launch = launch
        self._launcher: Launcher | None = None
        self._launching = threading.Lock()
        self._buffer = ScreenBuffer()
        self._file = settings
        if guest:
            self._file = SettingsFile(None)
            self._file.save(settings.current)
        self.animation_level = "none"
        self._dress()

    @property
    def settings(self) -> Settings:
        return self._file.current

    @property
    def motion(self) -> bool:
        return not self.look.remote if self.settings.motion is None else self.settings.motion

    def change_settings(self, **changes: Any) -> None:
        """Apply the changes at once, and keep them."""
        if problem := self._file.save(replace(self.settings, **changes)):
            self.warn(problem)
        if "language" in changes:
            set_language(self.settings.language)
        if "theme" in changes:
            self._dress()
        if "name" in changes:
            self.player = replace(self.player, name=self.settings.name)
        if "pace" in changes:
            self.player = replace(self.player, pace=self.settings.seconds)
            for client in tuple(self.clients):
                client.send(SetPace(self.settings.seconds))

    def _dress(self) -> None:
        name = self.settings.theme
        if not self.look.colour:
            name = "plain"
        elif self.console.color_system in ("standard", "windows"):
            name = "sixteen"
        self.palette = Palette(name)
        theme = self.palette.theme()
        self.register_theme(theme)
        self.theme = theme.name

    def launcher(self) -> Launcher:
        """Slow the first time, so only for work in the background."""
        with self._launching:
            if self._launcher is None:
                self._launcher = self._launch()
            return self._launcher

    def background(
        self, owner: MessagePump, work: Callable[[], T], done: Callable[[T | Failure], object]
    ) -> None:
        """Unlike a Textual worker, this never holds up the exit."""

        def run() -> None:
            outcome: T | Failure
            try:
                outcome = work()
            except Failure as failure:
                outcome = failure
            except Exception as error:
                logging.getLogger(__name__).error("work in the background failed: %s", type(error).__name__)
                outcome = Failure(Trouble.INTERNAL, type(error).__name__)
            hand_over(owner, done, outcome)

        threading.Thread(target=run, name=BACKGROUND, daemon=True).start()

    def warn(self, message: str) -> None:
        self.clear_notifications()
        self.notify(message, markup=False, timeout=WARNING_SECONDS)

    def announce_turn(self, yours: bool) -> None:
        """Say in the window's title whether a table waits for this person."""
        self.your_turn = yours
        title = f"{_('Your turn')} · {_('Sixes')}" if yours else _("Sixes")
        if title == self.window_title:
            return
        if self._titles and self._driver is not None and not self.is_headless:
            save = _SAVE_TITLE if self.window_title is None else ""
            self._driver.write(f"{save}\x1b]2;{to_ascii(title) if self.look.ascii else title}\x1b\\")
        self.window_title = title

    def get_line_filters(self) -> Sequence[LineFilter]:
        # Textual's answer to NO_COLOR is shades of grey, and it takes an empty value for a yes.
        usual = (f for f in super().get_line_filters() if not isinstance(f, Monochrome | NoColor))
        return [*usual, *self._own_filters]

    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        update: Any = renderable
        if isinstance(update, LayoutUpdate | ChopsUpdate):
            if self._buffer.size != screen.outer_size:
                # What was drawn for the old size fell on other cells than it was meant for.
                self._buffer.rows.clear()
                self._buffer.size = screen.outer_size
            update = Changes(update, self._buffer)
        super()._display(screen, update)

    def on_resize(self) -> None:
        # A terminal that shrank and grew again between two paints has lost cells.
        self.action_repaint()

    def action_repaint(self) -> None:
        self._buffer.rows.clear()
        if self.screen_stack:
            self.screen.refresh()
