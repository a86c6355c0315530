"""All that the release stored opens whole in today's code, and its unfinished games play to the end."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sixes_tui.ui.settings import SettingsFile
from tests.support.door import HostedDoor, hand_on, play_the_round
from tests.support.openssh import eventually, new_key
from tests.support.players import CHECKOUT
from tests.support.release import holds, printed, run
from tests.support.terminal import ENTER

HOUSE_RULES = ("--players", 3, "--cards", 48, "--chips", 15, "--ante", "--anticlockwise", "--pay-for-cards")

SAVE_SETTINGS = """
import sys
from pathlib import Path
from sixes_tui.ui.settings import Settings, SettingsFile
SettingsFile(Path(sys.argv[1])).save(Settings(**%r))
"""


def moves(player):
    """Those of the round in progress."""
    last_deal = max(place for place, event in enumerate(player.events) if event["event"] == "hand")
    return [event for event in player.events[last_deal:] if event["event"] in ("hand", "play", "pass")]


def test_records_and_history(release):
    for rules in (HOUSE_RULES, ("--rules", "cinquillo", "--players", 3)):
        printed(release.program, "play", "--auto", "easy", "--rounds", 2, "--name", "Íñigo", *rules)
    [history] = printed(release.program, "history")
    assert history["games"] == 2 and holds(printed(CHECKOUT, "history"), [history])
    for game in history["finished"]:
        for command in ("verify", "replay"):
            said = printed(release.program, command, game["record"])
            assert said and holds(printed(CHECKOUT, command, game["record"]), said)


def test_settings(release):
    chosen = {"name": "Íñigo", "deck": "spanish", "theme": "light", "pace": "fast", "language": "es"}
    chosen |= {"motion": False, "bell": False}
    path = Path(os.environ["SIXES_HOME"]) / "settings.toml"
    assert run(release.python, "-c", SAVE_SETTINGS % chosen, path).returncode == 0
    settings = SettingsFile(path)
    assert {name: getattr(settings.current, name) for name in chosen} == chosen and not settings.warnings
    assert "fichas" in run(CHECKOUT, "rules", "--plain").stdout


def test_an_unfinished_solo_game(release, players, tmp_path):
    old = players.run("play", "--rounds", 2, *HOUSE_RULES, program=release.program)
    while (turn := old.next("turn")) and not old.all("round_end"):
        old.tell(turn["legal"][0])
    old.kill()
    assert holds(printed(CHECKOUT, "history"), printed(release.program, "history"))

    new = players.run("resume", "--record", tmp_path / "game.sixes")
    assert holds(new.next("turn"), turn) and holds(moves(new), moves(old))
    assert new.all("start")[0]["chips"] == old.all("round_end")[0]["chips"]
    new.tell(turn["legal"][0])
    end = new.play_on()
    for program in (CHECKOUT, release.program):
        [verdict] = printed(program, "verify", tmp_path / "game.sixes")
        assert (verdict["head"], verdict["rounds"]) == (end["head"], 2)


def test_an_unfinished_game_of_three(release, players, tmp_path):
    homes = [{"SIXES_HOME": str(tmp_path / name)} for name in "abc"]
    table = ("--players", 4, "--start-at", 3, "--rounds", 1, "--turn-clock", 0, "--grace", 200)
    host = players.host(*table, env=homes[0], program=release.program)
    old = [host, *(players.run("join", host.address, env=h, program=release.program) for h in homes[1:])]
    answered = [0, 0, 0]

    def five_cards_down():
        for seat, player in enumerate(old):
            for turn in player.all("turn")[answered[seat] :]:
                if len(player.all("play")) >= 5:
                    return all(other.all("hand") for other in old)
                player.tell(turn["legal"][0])
                answered[seat] += 1
        return False

    eventually(five_cards_down, 120)
    for player in old:
        player.kill()

    new = [players.run("resume", env=home) for home in homes]
    with ThreadPoolExecutor(3) as pool:
        ends = list(pool.map(lambda player: player.play_on(), new))
    assert ends[0] == ends[1] == ends[2]
    for before, after in zip(old, new, strict=True):
        assert holds(moves(after)[: len(moves(before))], moves(before))
        assert after.finish() and not after.all("left") and not after.all("caught")


def test_the_doors_key_and_its_guests_seats(release, stack, players, tmp_path):
    old = HostedDoor(stack, players, tmp_path, "--start-at", 3, program=release.program)
    key = new_key(tmp_path / "key")
    # The release put a name into SSH's normal form before it named the guest's folder after it.
    ana, bea = old.enter("ａna", key), old.enter("bea")
    code = bea.wait_for(re.compile(r"seat code is (\S{14})"))[1]
    bea.send(ENTER)
    hands = [hand_on(ana), hand_on(bea)]
    assert all(str(release.folder) in game["PYTHONPATH"] for game in old.games().values())
    old.host.kill()
    eventually(lambda: not old.games())

    new = HostedDoor(stack, players, tmp_path, command=("resume",))
    assert new.fingerprint == old.fingerprint
    ana, bea = new.enter("ａna", key), new.enter("bea")
    bea.wait_for("earlier seat code")
    bea.send(code + ENTER)
    assert [hand_on(ana), hand_on(bea)] == hands
    play_the_round(new.host, {"ana": ana, "bea": bea})
