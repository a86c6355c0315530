"""The wheel, built by way of the sdist, holds the whole game. This needs no network, as the dependencies
are borrowed from the tests' own environment. `scripts/check-install` fetches them afresh."""

import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from tests.support import installed

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_file_of_the_two_packages_and_nothing_else(wheel):
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    paths = (path for package in ("net", "sixes_tui") for path in (ROOT / package).rglob("*"))
    wanted = (path for path in paths if path.suffix in (".py", ".po", ".tcss", ".typed"))
    assert packed == {path.relative_to(ROOT).as_posix() for path in wanted}


def test_the_installed_wheel_plays_in_style_and_in_spanish(wheel, tmp_path):
    environment = tmp_path.resolve() / "environment"
    venv.create(environment, symlinks=True)
    commands = environment / "bin"
    pip = [sys.executable, "-m", "pip", "--python", commands / "python", "--disable-pip-version-check"]
    subprocess.run([*pip, "install", "--no-deps", "--no-index", "--no-compile", wheel], check=True)
    # A folder that a .pth file adds has its own .pth files left unread, so the checkout stays off the path.
    (next(environment.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    installed.runs_its_own_copy(commands, tmp_path)
    installed.plays_and_verifies(commands, tmp_path)
    installed.has_styles_and_spanish(commands, tmp_path)
