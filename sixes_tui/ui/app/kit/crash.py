"""What the full screen shows of a fault of our own: the kind of exception, and no more.

A traceback names this machine's folders, and its variables and its message can hold a hand or a password.
"""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sixes_tui.table.api.failures import Failure, Trouble


def fault(error: BaseException) -> Failure:
    """Note in the log where `error` was raised, and give what a person may see of it."""
    logging.getLogger(__name__).error("a fault of our own", exc_info=error)
    return Failure(Trouble.INTERNAL, type(error).__name__)


@contextmanager
def telling_of_threads(tell: Callable[[Failure], object]) -> Iterator[None]:
    """Meanwhile, a thread that crashes calls `tell`: nobody would see standard error."""

    def hook(details: threading.ExceptHookArgs) -> None:
        if isinstance(details.exc_value, Exception):
            tell(fault(details.exc_value))

    before, threading.excepthook = threading.excepthook, hook
    try:
        yield
    finally:
        threading.excepthook = before
