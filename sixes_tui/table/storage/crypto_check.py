"""The start-up test of the cryptographic library."""

from net.crypto.errors import UnsafeLibrary
from net.crypto.group import self_test
from sixes_tui.table.api.failures import Failure, Trouble


def check_library() -> None:
    try:
        self_test()
    except UnsafeLibrary as error:
        raise Failure(Trouble.UNSAFE_LIBRARY, str(error)) from error
