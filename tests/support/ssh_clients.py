"""Command lines for three real SSH clients, kept from the user's own keys, agent and settings."""

import subprocess

from tests.support.namespaces import require, tool
from tests.support.openssh import client_options


def _alone(folder, agent):
    return ["env", f"HOME={folder}", f"PUTTYDIR={folder}", f"SSH_AUTH_SOCK={agent or folder / 'no agent'}"]


def openssh(door, folder, name, *options, agent=None):
    return ["ssh", *client_options(folder, door.port, agent=agent), *options, "-tt", "-l", name, "127.0.0.1"]


def dropbear(door, folder, name, *options, agent=None):
    require(tool("dbclient"), "Dropbear's client")
    where = ["-p", str(door.port), "-l", name, "127.0.0.1"]
    return [*_alone(folder, agent), "dbclient", "-y", "-t", *options, *where]


def plink(door, folder, name, *options, agent=None):
    require(tool("plink"), "PuTTY's plink")
    where = ["-hostkey", door.fingerprint, "-P", str(door.port), "-l", name, "127.0.0.1"]
    return [*_alone(folder, agent), "plink", "-ssh", "-t", "-no-antispoof", *options, *where]


def dropbear_key(path):
    require(tool("dropbearkey"), "Dropbear's client")
    subprocess.run(["dropbearkey", "-t", "ecdsa", "-f", path], check=True, capture_output=True)
    return path


CLIENTS = (openssh, dropbear, plink)
