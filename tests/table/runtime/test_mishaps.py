"""Real processes whose program, disk or other window gets in the way."""

import queue
import shutil
import signal
import stat
import sys

import pytest

from sixes_tui.rules import Rules
from sixes_tui.table.api.client import Player
from sixes_tui.table.api.events import GameEnded, LatestInUse, RecordNotWritten, Started, YourTurn
from sixes_tui.table.api.intents import Play
from sixes_tui.table.api.views import Options
from sixes_tui.table.runtime.launcher import TableLauncher
from sixes_tui.table.storage.verify import verify

SHORT = Rules(players=3, rounds=1)


def events_of(client):
    updates = queue.SimpleQueue()
    client.start(updates.put)
    while True:
        yield from updates.get(timeout=120).events


def seats_kept(tmp_path):
    return list((tmp_path / "home" / "games").glob("*.seat"))


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGSTOP")
@pytest.mark.parametrize("way", ["resume", "join"])
def test_a_guest_frozen_in_the_lobby_and_killed_after_the_start_gets_the_seat_back(players, tmp_path, way):
    host = players.host("--players", 3, "--rounds", 1, "--auto", "easy", "--name", "Ana")
    guest = players.run("join", host.address, "--name", "Bo")
    guest.next("lobby")
    guest.process.send_signal(signal.SIGSTOP)
    host.tell("start")
    assert host.next("start")["names"][1] == "Bo"
    guest.kill()
    assert [stat.S_IMODE(path.stat().st_mode) for path in seats_kept(tmp_path)] == [0o600]
    assert players.run("join", host.address, "--name", "Eve").next("error")["reason"] == "under way"
    again = ["resume"] if way == "resume" else ["join", host.address, "--name", "Bo"]
    assert players.run(*again, "--auto", "easy").finish() == host.finish()
    assert not host.all("left") and not seats_kept(tmp_path)


def test_no_seat_is_kept_for_someone_who_left_or_whose_host_did(players, tmp_path):
    host = players.host()
    one, two = (players.run("join", host.address, "--name", name) for name in ("Bo", "Cy"))
    for guest in (one, two):
        guest.next("lobby")
    one.tell("quit")
    one.wait()
    host.tell("quit")
    two.wait()
    assert not seats_kept(tmp_path)


@pytest.mark.parametrize("lost", ["usb", "home"])
def test_a_folder_that_goes_in_mid_game_costs_a_warning_and_not_the_result(tmp_path, lost):
    if lost == "home" and sys.platform == "win32":
        pytest.skip("Windows will not delete an open journal")
    (tmp_path / "usb").mkdir()
    player = Player("Ana", record=tmp_path / "usb" / "game.sixes")
    client, told = TableLauncher(tmp_path / "home").play(player, SHORT, Options()), []
    for event in events_of(client):
        told.append(event)
        if isinstance(event, YourTurn):
            shutil.rmtree(tmp_path / lost, ignore_errors=True)
            client.send(Play(event.legal[0]))
        elif isinstance(event, GameEnded):
            break
    client.close()
    warning, ending = told[-2:]
    assert isinstance(warning, RecordNotWritten) and str(tmp_path / lost) in warning.detail
    assert verify(warning.copy).head == ending.head


def test_resuming_says_so_when_the_latest_game_is_open_elsewhere(tmp_path):
    tables, ana = TableLauncher(tmp_path), Player("Ana")
    games = [tables.play(ana, SHORT, Options()) for _ in range(2)]
    for client in games:
        next(event for event in events_of(client) if isinstance(event, YourTurn))
    games[0].close()
    (earlier,) = tables.unfinished()
    resumed = tables.resume(ana)
    events = events_of(resumed)
    started, notice = next(events), next(events)
    for client in (resumed, games[1]):
        client.close()
    assert isinstance(started, Started) and isinstance(notice, LatestInUse)
    assert {game.id for game in tables.unfinished()} == {earlier.id, notice.game}
