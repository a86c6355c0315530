"""Whole games between real processes, on networks that lose, split, block and renumber."""

import subprocess
import time

import pytest

from tests.support.namespaces import Lan
from tests.support.players import Players
from tests.support.strangers import Siege
from tests.support.terminal import sixes


class Table:
    """Five players in five namespaces. The test plays the host's seat, so it can hold the game still."""

    def __init__(self, lan, players, folder):
        self.machines = lan.hosts(5)
        self.players, self.folder = players, folder
        self.seats = []

    def run(self, number, *arguments):
        home = {"SIXES_HOME": str(self.folder / f"home{number}")}
        return self.players.run(*arguments, prefix=self.machines[number].prefix, env=home)

    def sit(self, rounds=1):
        rules = ["--rounds", rounds, "--turn-clock", 0, "--grace", 120, "--record", self.folder / "record"]
        self.host = self.run(0, "host", "--name", "P0", "--start-at", 5, *rules)
        assert self.host.next("listening")["address"] == "10.66.0.1:6640"
        guests = [
            self.run(n, "join", "10.66.0.1", "--name", f"P{n}", "--auto", "normal") for n in range(1, 5)
        ]
        self.seats = [self.host, *guests]

    def finish(self):
        end = self.host.play_on()
        assert [seat.finish() for seat in self.seats] == [end] * 5
        # A dropped seat would let the others finish too, with no link healed.
        assert not self.host.all("left")
        assert subprocess.run(sixes("verify", self.folder / "record"), capture_output=True).returncode == 0


@pytest.fixture
def table(tmp_path):
    with Lan() as lan, Players() as players:
        yield Table(lan, players, tmp_path)


def test_a_tenth_of_all_packets_is_lost(table):
    for machine in table.machines:
        machine.firewall(incoming='iifname "eth0" numgen random mod 10 0 counter drop')
    table.sit(rounds=2)
    table.finish()
    assert all(machine.counted() > 10 for machine in table.machines)


def test_a_partition_of_twenty_seconds(table):
    table.sit()
    turn = table.host.next("turn")
    for machine in table.machines[2:]:
        far_side = "{ 10.66.0.1, 10.66.0.2 }"
        machine.firewall(incoming=f"ip saddr {far_side} counter drop", outgoing=f"ip daddr {far_side} drop")
    table.host.tell(turn["legal"][0])
    time.sleep(20)
    for machine in table.machines[2:]:
        assert machine.counted()
        machine.firewall()
    table.finish()


def test_guests_reach_only_the_hosts_port(table):
    for machine in table.machines[1:]:
        machine.firewall(outgoing="ip daddr 10.66.0.1 tcp dport 6640 accept; meta l4proto tcp counter drop")
    table.sit()
    table.finish()
    assert all(machine.counted() for machine in table.machines[1:])


def test_peers_come_back_from_other_addresses(table):
    """The host's address changes under it, while a guest dies and resumes from a new one."""
    table.sit()
    turn = table.host.next("turn")
    hand = table.seats[3].next("hand")
    table.seats[3].kill()
    table.machines[0].move_to("10.66.0.101")
    table.machines[3].move_to("10.66.0.104")
    table.seats[3] = table.run(3, "resume", "--auto", "normal")
    assert table.seats[3].next("hand") == hand
    table.host.tell(turn["legal"][0])
    table.finish()


def test_a_game_finishes_while_strangers_besiege_the_port():
    with Players() as players:
        host = players.host("--start-at", 3, "--rounds", 1, "--turn-clock", 0)
        with Siege(int(host.address.rpartition(":")[2])) as siege:
            guests = [players.run("join", host.address, "--auto", "normal") for _ in range(2)]
            end = host.play_on()
        assert [player.finish() for player in (host, *guests)] == [end] * 3
    assert siege.silent >= 200
    assert siege.rude > 20
