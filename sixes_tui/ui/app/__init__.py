"""The full-screen interface. Textual loads only when `run_app` is called."""

import sys
from collections.abc import Callable
from contextlib import suppress

from sixes_tui.table.api.client import Launcher, Player
from sixes_tui.ui.app.kit.crash import telling_of_threads
from sixes_tui.ui.app.opening import OpenDoors, Opening
from sixes_tui.ui.look import Look, to_ascii
from sixes_tui.ui.settings import SettingsFile

__all__ = ["run_app"]


def run_app(
    launch: Callable[[], Launcher],
    *,
    player: Player,
    settings: SettingsFile,
    look: Look,
    opening: Opening,
    guest: bool = False,
    doors: OpenDoors | None = None,
) -> int:
    """Run until the person leaves, and return the exit code. `launch` is called after the first paint.

    A `guest` has the table and its help, and nothing that touches this machine's files or network.
    With `doors`, the menu can open doors beside a table.
    """
    from sixes_tui.ui.app.kit.shell import hand_over
    from sixes_tui.ui.app.main import SixesApp
    from sixes_tui.ui.terminal.survey import colour_system
    from sixes_tui.ui.words import failure_text

    colours = colour_system()
    app = SixesApp(
        launch,
        player=player,
        settings=settings,
        look=look,
        opening=opening,
        guest=guest,
        colours=colours,
        doors=doors,
    )
    try:
        with telling_of_threads(lambda failure: hand_over(app, app.warn, failure_text(failure)[0])):
            app.run()
    finally:
        for client in tuple(app.clients):
            client.close(leaving=app.return_code == 0)
    with suppress(OSError):  # The terminal may be what went away.
        if app.result_line:
            print(to_ascii(app.result_line) if look.ascii else app.result_line, flush=True)
        if app.failure is not None:
            message = "sixes: " + "\n".join(failure_text(app.failure))
            print(to_ascii(message) if look.ascii else message, file=sys.stderr)
    return 1 if app.return_code != 0 else 0
