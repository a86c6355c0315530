"""Installs the release once for the whole run, however many processes share it."""

import contextlib
import os

import pytest

from tests.support.players import CHECKOUT
from tests.support.release import Release


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    own = tmp_path_factory.getbasetemp()
    return Release((own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "release")


@pytest.fixture
def programs(release):
    return {"old": release.program, "new": CHECKOUT}


@pytest.fixture
def stack():
    with contextlib.ExitStack() as stack:
        yield stack
