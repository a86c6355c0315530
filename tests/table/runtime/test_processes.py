"""Whole games between real processes on loopback."""

import os
import socket
import sys

import pytest

from sixes_tui.table.storage.verify import verify


def same_ending(table):
    endings = [player.finish() for player in table]
    assert endings == endings[:1] * len(table)
    return endings[0]


def verified(record, ending):
    verdict = verify(record)
    assert (verdict.sound, verdict.finished) == (True, True)
    assert (verdict.head, list(verdict.chips)) == (ending["head"], ending["chips"])
    return verdict


def until_turn(player, turns):
    """Play this many turns, and stop at the next, so that the table waits in mid-round."""
    for _ in range(turns):
        player.tell(player.next("turn")["legal"][0])
    return player.next("turn")


@pytest.mark.parametrize("people", [5, 2])
def test_separate_processes_play_a_default_game_to_the_same_end(players, tmp_path, people):
    table = players.table(people, "--record", tmp_path / "record")
    ending = same_ending(table)
    assert (sum(ending["chips"]), min(ending["chips"])) == (50, 0)
    assert len(verified(tmp_path / "record", ending).signers) == people
    assert len({player.all("code")[0]["code"] for player in table}) == 1
    for player in table:
        seat = player.all("start")[0]["seat"]
        assert [event["cards"] for event in player.all("hand")] == [
            e["hands"][seat] for e in table[0].all("round_end")
        ]
    games = list((tmp_path / "home" / "games").iterdir())
    assert sorted(path.suffix for path in games) == [".sixes"] * people + [".summary"] * people


@pytest.mark.parametrize(
    "flags",
    [
        "--players 8 --rounds 1",
        "--players 3 --chips 1",
        "--cards 48 --rounds 1",
        "--anticlockwise --rounds 1",
        "--sudden-death --chips 2",
        "--ante --rounds 1",
        "--pay-for-cards --rounds 1",
        "--rules cinquillo",
    ],
)
def test_each_house_rule_is_played_over_the_network_and_verified(players, tmp_path, flags):
    table = players.table(2, "--record", tmp_path / "record", *flags.split())
    verified(tmp_path / "record", same_ending(table))
    assert table[1].all("start")[0]["rules"] == players.run("rules", *flags.split()).next("rules")["rules"]


@pytest.mark.parametrize("victim", [0, 3])
def test_the_same_round_and_the_game_outlive_a_killed_host_or_guest(players, tmp_path, victim):
    def sit(number):
        auto = () if number == victim else ("--auto", "normal")
        return "--name", f"P{number}", "--record", tmp_path / f"P{number}", *auto

    host = players.host("--start-at", 5, "--grace", 5, "--rounds", 2, *sit(0))
    table = [host, *(players.run("join", host.address, *sit(number)) for number in range(1, 5))]
    gone = table.pop(victim)
    until_turn(gone, 1)
    gone.kill()
    ending = same_ending(table)
    seat, hand = gone.all("start")[0]["seat"], gone.all("hand")[-1]
    for player in table:
        assert player.all("left") == [{"event": "left", "seat": seat}]
        assert [event["round"] for event in player.all("hand")] == [1, 2]
        assert player.all("round_end")[hand["round"] - 1]["hands"][seat] == hand["cards"]
    assert not verified(tmp_path / "P1", ending).carried_on


@pytest.mark.parametrize("how", ["the host resumes", "a guest resumes", "a guest joins again"])
def test_a_killed_player_gets_the_seat_and_hand_back(players, how):
    host = players.host(
        "--start-at", 2, "--rounds", 1, "--name", "Ana", *([] if "host" in how else ["--auto", "easy"])
    )
    join = "join", host.address, "--name", "Bo"
    guest = players.run(*join, *(["--auto", "easy"] if "host" in how else []))
    gone, other = (host, guest) if "host" in how else (guest, host)
    turn = until_turn(gone, 1)
    gone.kill()
    back = players.run(*join) if "joins" in how else players.run("resume")
    assert back.next("hand") == gone.all("hand")[0]
    assert back.next("turn") == turn
    back.tell(turn["legal"][0])
    back.play_on()
    same_ending([back, other])
    assert not other.all("left")


def test_joining_again_finds_the_table_even_when_the_host_is_gone_too(players):
    host = players.host("--start-at", 3, "--rounds", 1, "--auto", "easy", "--grace", 20)
    other = players.run("join", host.address, "--name", "Cy", "--auto", "easy")
    gone = players.run("join", host.address, "--name", "Bo")
    until_turn(gone, 1)
    gone.kill()
    host.kill()
    back = players.run("join", host.address, "--name", "Bo", "--auto", "easy")
    assert back.next("hand") == gone.all("hand")[0]
    same_ending([players.run("resume", "--auto", "easy"), back, other])


def test_another_name_in_the_same_home_cannot_take_the_seat(players):
    host = players.host("--start-at", 2, "--auto", "easy")
    gone = players.run("join", host.address, "--name", "Bo")
    gone.next("turn")
    gone.kill()
    assert players.run("join", host.address, "--name", "Eve").next("error")["reason"] == "under way"


def test_a_solo_game_resumes_even_from_a_torn_journal(players, tmp_path):
    gone = players.run("play", "--rounds", 1)
    turn = until_turn(gone, 2)
    assert players.run("resume").next("error")["reason"] == "game in use"
    gone.kill()
    (journal,) = (tmp_path / "home" / "games").glob("*.journal")
    assert os.name == "nt" or journal.stat().st_mode & 0o077 == journal.parent.stat().st_mode & 0o077 == 0
    with journal.open("ab") as file:
        file.write(b"\0\0\1")
    back = players.run("resume", "--auto", "easy", "--record", tmp_path / "record")
    verified(tmp_path / "record", back.finish())
    assert back.all("hand") == gone.all("hand")
    assert set(turn["legal"]) <= set(back.all("hand")[0]["cards"])
    assert players.run("resume").next("error")["reason"] == "nothing to resume"


def test_at_a_table_of_two_a_bot_carries_on_after_the_grace_time(players, tmp_path):
    host = players.host(
        "--start-at", 2, "--grace", 4, "--rounds", 1, "--auto", "easy", "--record", tmp_path / "r"
    )
    guest = players.run("join", host.address)
    guest.next("turn")
    guest.tell("quit")
    assert verified(tmp_path / "r", host.finish()).carried_on
    assert (host.all("paused")[0]["cause"], host.all("carried_on")[0]["forfeits"][1] >= 3) == (
        "too few",
        True,
    )


def test_a_watcher_of_a_table_with_a_password_sees_the_game_but_no_hand(players):
    secret = {"SIXES_PASSWORD": "sota de copas"}
    host = players.host("--start-at", 1, "--rounds", 1, env=secret)
    turn = until_turn(host, 1)
    assert players.run("join", host.address, "--watch").next("error")["reason"] == "password needed"
    wrong = players.run("join", host.address, "--watch", env={"SIXES_PASSWORD": "rey"})
    assert wrong.next("error")["reason"] == "wrong password"
    watcher = players.run("join", host.address, "--watch", env=secret)
    watcher.next("play")
    host.tell(turn["legal"][0])
    host.play_on()
    same_ending([host, watcher])
    assert watcher.all("play") == host.all("play")
    assert not any(event["cards"] for event in watcher.all("hand"))


def test_each_way_of_not_getting_a_seat_has_its_own_message(players):
    host = players.host("--start-at", 1)
    host.next("turn")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        attempts = {
            "no answer": players.run("join", f"127.0.0.1:{unused.getsockname()[1]}"),
            "under way": players.run("join", host.address),
            "port in use": players.run("host", "--port", host.address.rpartition(":")[2]),
            "bad address": players.run("join", "not an address"),
        }
        errors = {reason: attempt.next("error") for reason, attempt in attempts.items()}
    assert [error["reason"] for error in errors.values()] == list(errors)
    assert len({error["message"] for error in errors.values()}) == len(errors)
    assert [(attempt.wait(), attempt.stray) for attempt in attempts.values()] == [(1, [])] * len(attempts)


def test_a_home_or_record_that_cannot_be_written_is_reported_before_the_game(players, tmp_path):
    (tmp_path / "file").touch()
    for player in (
        players.run("play", env={"SIXES_HOME": str(tmp_path / "file" / "home")}),
        players.run("play", "--record", tmp_path / "missing" / "record"),
        players.run("play", "--record", tmp_path),
    ):
        assert player.wait() == 1
        assert [event.get("reason") for event in player.events] == ["cannot write"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_when_the_disk_fills_nothing_unjournalled_is_sent_and_the_game_resumes(players):
    # The limit falls inside the guest's own shuffle, the second one.
    limited = ("sh", "-c", 'ulimit -f 20 && exec "$@"', "sh")
    host = players.host("--start-at", 2, "--rounds", 1, "--auto", "easy")
    guest = players.run("join", host.address, "--auto", "easy", prefix=limited)
    assert guest.next("error")["reason"] == "cannot write"
    assert guest.wait() == 1
    same_ending([players.run("resume", "--auto", "easy"), host])
    assert not host.all("caught") and not host.all("left")
