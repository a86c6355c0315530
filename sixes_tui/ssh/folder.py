"""The door's private folder: the host key, and a home for each guest, named after a secret of theirs."""

import os
import secrets
import shutil
import tempfile
import time
from pathlib import Path

import asyncssh

from net.crypto.hashing import digest

CODE_LETTERS = "23456789abcdefghjkmnpqrstuvwxyz"
"""No two of them look alike."""

CODE_LENGTH = 12
"""59 bits, which nobody guesses at three tries a connection."""

KEEP_HOMES = 30 * 24 * 3600
"""Seconds after a guest's last visit."""


def new_code() -> str:
    letters = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
    return "-".join(letters[at : at + 4] for at in range(0, CODE_LENGTH, 4))


class Folder:
    def __init__(self, path: Path) -> None:
        self.key_path = path / "host_key"
        self._homes = path.absolute() / "guests"
        for folder in (path, self._homes):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.chmod(0o700)
        for home in self._homes.iterdir():
            if time.time() - home.stat().st_mtime > KEEP_HOMES:
                shutil.rmtree(home, ignore_errors=True)

    def host_key(self) -> asyncssh.SSHKey:
        if not self.key_path.exists():
            handle, draft = tempfile.mkstemp(dir=self.key_path.parent)
            with open(handle, "wb") as file:
                file.write(asyncssh.generate_private_key("ssh-ed25519").export_private_key())
                file.flush()
                os.fsync(handle)
            os.replace(draft, self.key_path)
        return asyncssh.read_private_key(self.key_path)

    def home_of_key(self, public_key: bytes, name: str) -> Path:
        """The name counts too, so that two people who share an account and its key get a seat each."""
        return self._homes / digest("door key", public_key, name).hex()[:32]

    def home_of_code(self, typed: str) -> Path:
        letters = "".join(char for char in typed.lower() if char.isalnum())
        return self._homes / digest("door code", letters).hex()[:32]
