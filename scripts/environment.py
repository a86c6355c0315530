"""Keeps a virtual environment in the checkout for each purpose: `play`, or an extra such as `test`.

`python scripts/environment.py lint` makes that one ready and prints the folder of its commands.
"""

import contextlib
import hashlib
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent.parent
COMMANDS = "Scripts" if os.name == "nt" else "bin"


def run(purpose: str, command: str, arguments: list[str]) -> NoReturn:
    """Become one of the environment's commands, so that signals and the terminal are its own."""
    try:
        commands = prepare(purpose)
    except KeyboardInterrupt:
        sys.exit("Stopped. The set-up starts again next time.")
    os.environ["PATH"] = os.pathsep.join([str(commands), *os.get_exec_path()])
    # Without the caches, every process that a test starts would compile the whole project again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    program = str(commands / command)
    if os.name == "nt":
        # Windows has no true exec. Ctrl+C reaches both processes, and is the child's to answer.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call([program, *arguments]))
    os.execv(program, [program, *arguments])


def prepare(purpose: str) -> Path:
    """The folder of the environment's commands. Standard output is left alone, for `--json`."""
    folder = ROOT / f".venv-{purpose}"
    try:
        if not _ready(folder):
            with _alone(ROOT / f".venv-{purpose}.lock"):
                if not _ready(folder):
                    _make(folder, "." if purpose == "play" else f".[{purpose}]")
    except OSError as error:
        sys.exit(f"Cannot set up {folder}: {error}")
    return folder / COMMANDS


def _recipe() -> str:
    """The checkout's place counts too, since an environment does not survive a move."""
    files = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    return hashlib.sha256(b"\0".join([os.fsencode(ROOT), *files])).hexdigest()


def _ready(folder: Path) -> bool:
    stamp = folder / "recipe"
    python = shutil.which("python", path=folder / COMMANDS)
    # An upgrade of the system's Python leaves the environment's link in place, and its packages behind.
    same_python = os.name == "nt" or any(
        (folder / "lib").glob(f"python{sys.version_info.major}.{sys.version_info.minor}*")
    )
    return bool(python) and same_python and stamp.is_file() and stamp.read_text() == _recipe()


def _make(folder: Path, project: str) -> None:
    print(f"Setting up {folder}. This takes a minute, once.", file=sys.stderr)
    if not _succeeds(sys.executable, "-m", "venv", "--clear", str(folder)):
        sys.exit(
            "Python could not make a virtual environment. On Debian or Ubuntu: sudo apt install python3-venv"
        )
    pip = [str(folder / COMMANDS / "python"), "-m", "pip", "--disable-pip-version-check", "--no-input"]
    install = [*pip, "install", "--quiet", "--editable", project]
    if not _succeeds(*install, "--only-binary=:all:", "--constraint=constraints.txt"):
        print("The tested versions could not be installed here. Trying others that fit.", file=sys.stderr)
        if not _succeeds(*install, "--prefer-binary"):
            sys.exit("The set-up failed, for the reason above. It needs the network, this once.")
    (folder / "recipe").write_text(_recipe())


def _succeeds(*command: str) -> bool:
    return subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr) == 0


@contextlib.contextmanager
def _alone(path: Path) -> Iterator[None]:
    """A host and a guest may well be started side by side, before either is set up."""
    with path.open("w") as lock:
        if sys.platform == "win32":
            import msvcrt

            while True:
                # Each try waits ten seconds.
                with contextlib.suppress(OSError):
                    msvcrt.locking(lock.fileno(), msvcrt.LK_LOCK, 1)
                    break
        else:
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


if __name__ == "__main__":
    print(prepare(sys.argv[1]))
