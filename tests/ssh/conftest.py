"""What the tests of the door share."""

import contextlib

import pytest

from tests.support.players import Players


@pytest.fixture
def stack():
    with contextlib.ExitStack() as stack:
        yield stack


@pytest.fixture
def players(stack):
    return stack.enter_context(Players())
