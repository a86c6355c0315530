"""Chooses the terminal driver for Textual."""

import sys

from textual.driver import Driver

CUT_OFF = 1
"""The app's return code when a signal or the terminal's death ended it, and not the person."""


def driver_class() -> type[Driver] | None:
    """For `App(driver_class=...)`. None leaves the choice to Textual, whose Windows driver needs no help."""
    if sys.platform == "win32":
        return None
    from sixes_tui.ui.posix_driver import PosixDriver

    return PosixDriver
