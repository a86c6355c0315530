"""The checks that `scripts/check-wine` makes of the Windows build, on whichever system this is."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import portable
from tests.support.players import CHECKOUT

# Here both sides of a table are the same program, so one way round is enough.
CHECKS = [check for check in portable.CHECKS if check is not portable.hosts_a_peer_of_this_system]


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.__name__)
def test_this_system(check, tmp_path):
    check(CHECKOUT, tmp_path)


@pytest.mark.parametrize(("required", "code"), [("", 0), ("1", 1)])
def test_without_wine_the_script_says_so(required, code, tmp_path):
    script = Path(__file__).parents[1] / "scripts" / "check-wine"
    bare = os.environ | {"PATH": str(tmp_path), "SIXES_REQUIRE_ALL": required}
    done = subprocess.run([sys.executable, script], env=bare, capture_output=True, text=True)
    assert (done.returncode, done.stdout.startswith("Skipped: this needs Wine")) == (code, True)
