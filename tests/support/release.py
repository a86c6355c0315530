"""The first release, installed from this checkout's history, to run beside today's code."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from filelock import FileLock

from tests.support.players import PATIENCE
from tests.support.terminal import environment

COMMIT = "d853f222e3677f617b421a701b1ec360625bdf59"
ROOT = Path(__file__).resolve().parents[2]


class Release:
    """Installs into `folder`, unless another process has. The dependencies are those of the tests."""

    def __init__(self, folder):
        git = ["git", "-C", ROOT]
        if not shutil.which("git") or not (ROOT / ".git").exists():
            pytest.skip("needs a git checkout, to install the release from")
        if subprocess.run([*git, "cat-file", "-e", COMMIT], capture_output=True).returncode:
            pytest.skip(f"needs commit {COMMIT[:7]}, which this checkout lacks")
        self.folder = folder
        # -P keeps the current folder, which is the checkout, off the path.
        self.python = ("env", f"PYTHONPATH={folder}", sys.executable, "-P")
        self.program = (*self.python, "-m", "sixes_tui")
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                _install(git, folder)


def _install(git, folder):
    with tempfile.TemporaryDirectory() as scratch:
        archive = Path(scratch) / "release.tar"
        subprocess.run([*git, "archive", "--prefix=release/", "-o", archive, COMMIT], check=True)
        pip = [sys.executable, "-m", "pip", "--disable-pip-version-check", "install", "--quiet"]
        offline = ["--no-index", "--no-deps", "--no-build-isolation"]
        subprocess.run([*pip, *offline, "--target", folder, archive], check=True)


def run(program, *arguments):
    """Runs to the end with no input."""
    how = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": PATIENCE}
    return subprocess.run([*program, *map(str, arguments)], env=environment(), **how)


def printed(program, *arguments):
    """The JSON lines of a command that must succeed."""
    done = run(program, *arguments, "--json")
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    return [json.loads(line) for line in done.stdout.splitlines()]


def holds(new, old):
    """Whether JSON has all that the release's had. Objects may have gained fields."""
    if isinstance(old, dict):
        return isinstance(new, dict) and all(key in new and holds(new[key], old[key]) for key in old)
    if isinstance(old, list):
        return isinstance(new, list) and len(new) == len(old) and all(map(holds, new, old))
    return new == old
