"""The release and today's code at one table, and what each says where they cannot share one."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.openssh import client_options, free_port, new_key
from tests.support.players import CHECKOUT
from tests.support.release import ROOT, printed, run
from tests.support.terminal import CTRL_C, Terminal, environment, sixes

TABLE = ("--start-at", 2, "--rounds", 1, "--turn-clock", 0, "--grace", 200)
PAIRS = [("old", "new"), ("new", "old")]


def assert_clean(program, record, head=None):
    [verdict] = printed(program, "verify", record)
    assert verdict["sound"] and verdict["finished"] and verdict["evidence"] == []
    assert len(verdict["signers"]) == 2 and head in (None, verdict["head"])


@pytest.mark.parametrize("bots", ["easy", "normal", "hard"])
@pytest.mark.parametrize(("hosting", "joining"), PAIRS)
def test_they_play_with_bots_and_nobody_is_accused(programs, players, tmp_path, hosting, joining, bots):
    """Each of the two runs a bot. With `normal` ones, each kind of program also looks on."""
    record = tmp_path / "game.sixes"
    rules = ("--players", 4, "--bots", bots, "--auto", "easy", "--record", record)
    host = players.host(*TABLE, *rules, program=programs[hosting])
    watching = programs.values() if bots == "normal" else ()
    watchers = [players.run("join", "--watch", host.address, program=program) for program in watching]
    for watcher in watchers:
        watcher.next("lobby")
    guest = players.run("join", host.address, "--auto", "easy", program=programs[joining])
    everyone = [host, guest, *watchers]
    [head] = {player.finish()["head"] for player in everyone}
    assert not any(player.all("caught") + player.all("left") + player.all("error") for player in everyone)
    for program in programs.values():
        assert_clean(program, record, head)


def play_twice(process):
    """In plain mode, which alone of the two piped modes has a rematch. Returns all that was said."""
    said, endings = [], ["rematch", "quit"]
    for line in process.stdout:
        said.append(line)
        if line.startswith(("Your turn", "Type rematch")):
            print("1" if line.startswith("Your") else endings.pop(0), file=process.stdin, flush=True)
    assert process.wait() == 0 and not endings, "".join(said[-20:])
    return "".join(said)


@pytest.mark.parametrize(("hosting", "joining"), PAIRS)
def test_they_play_a_rematch(programs, stack, tmp_path, hosting, joining):
    pool = stack.enter_context(ThreadPoolExecutor(2))

    def start(which, *arguments):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        command = [*programs[which], *map(str, arguments), "--plain", "--name", which]
        process = subprocess.Popen(command, env=environment(SIXES_HOME=tmp_path / which), **pipes)
        stack.callback(process.kill)
        return process

    host = start(hosting, "host", "--port", 0, "--players", 3, *TABLE)
    address = next(line for line in host.stdout if "sixes join" in line).split()[-1]
    list(pool.map(play_twice, [host, start(joining, "join", address)]))
    records = {which: sorted((tmp_path / which / "games").glob("*.sixes")) for which in programs}
    assert len(records["old"]) == len(records["new"]) == 2
    for writer, reader in PAIRS:
        for record in records[writer]:
            assert_clean(programs[reader], record)


def assert_told_why(old):
    """The release shows any reason that it does not know as "removed", so a line of chat comes first."""
    assert old.wait() == 1 and not old.stray and not old.all("start")
    assert [event["event"] for event in old.events[-2:]] == ["chat", "error"], old.events
    assert "newer" in old.events[-2]["text"]


def test_a_table_with_a_newer_rule_tells_the_release_why_it_has_no_seat(release, players):
    host = players.host("--first-to", 2, "--players", 3, "--start-at", 2, "--auto", "easy")
    old = players.run("join", host.address, "--auto", "easy", program=release.program)
    assert_told_why(old)
    assert not host.all("start") and host.process.poll() is None


def test_the_release_is_told_why_it_cannot_watch_a_newer_game(release, players):
    host = players.host("--start-at", 1, "--turn-clock", 0)
    host.next("turn")
    assert_told_why(players.run("join", "--watch", host.address, program=release.program))


def test_five_play_to_two_wins_and_only_the_release_refuses_the_record(release, players, tmp_path):
    record = tmp_path / "game.sixes"
    table = players.table(5, "--first-to", 2, "--grace", 200, "--record", record)
    [head] = {player.finish(200)["head"] for player in table}
    winners = [result["winner"] for result in table[0].all("round_end")]
    assert winners.count(winners[-1]) == 2 and table[0].all("game_end")[0]["winners"] == [winners[-1]]
    assert all(winners[:-1].count(seat) < 2 for seat in range(5))

    [ours] = printed(CHECKOUT, "verify", record)
    second = run([sys.executable, ROOT / "scripts/second_verifier"], record)
    assert second.returncode == 0, second.stdout + second.stderr
    assert ours["sound"] and ours["finished"] and ours["head"] == json.loads(second.stdout)["head"] == head

    refused = run(release.program, "verify", record)
    said = refused.stdout + refused.stderr
    assert refused.returncode == 1 and "of format 2; this version" in said and "Traceback" not in said


def test_ctrl_c_closes_a_door_that_outlives_the_full_screen(release, players, tmp_path):
    """A table with an older player cannot be kept open, so the door only lingers."""
    port, table_port = free_port(), free_port()
    table = (
        "--port",
        table_port,
        "--ssh",
        port,
        "--players",
        3,
        "--start-at",
        3,
        "--rounds",
        1,
        "--turn-clock",
        0,
    )
    ssh = ["ssh", *client_options(tmp_path, port, new_key(tmp_path / "key")), "ana@127.0.0.1"]
    with Terminal(sixes("host", *table, "--auto", "easy", "--pace", 0)) as host:
        host.wait_for(f"ssh -p {port}")
        players.run("join", f"127.0.0.1:{table_port}", "--auto", "easy", program=release.program)
        with Terminal(ssh, env={"TERM": "dumb"}) as guest:
            answered = 0
            while b"Type rematch" not in guest.output:
                guest.wait_for(
                    lambda t, n=answered: guest.output.count(b"Your turn") > n or "Type rematch" in t
                )
                guest.send("1\r")
                answered += 1
            host.wait_for(lambda text: "game over" in text or host.send("\r"))
            host.wait_for(lambda text: "game over" not in text or host.send("q"))
            host.wait_for("Ctrl+C closes the door now")
            host.send(CTRL_C)
            assert host.wait_exit() == 0
            guest.wait_for("The host has closed the door")
