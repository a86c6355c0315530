"""verify, replay and history, on a game that was really played."""

import json
import shutil

import pytest

from tests.support.piped import events, run
from tests.support.terminal import Terminal, sixes


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A home with one finished game and one unfinished, and the finished game's record and lines."""
    folder = tmp_path_factory.mktemp("played")
    env, record = {"SIXES_HOME": folder / "home"}, folder / "game.sixes"
    game = run(
        "play", "--json", "--auto", "easy", "--rounds", 2, "--name", "Ana", "--record", record, env=env
    )
    run("play", "--json", env=env)
    return env, record, events(game.stdout)


def test_verify_accepts_a_finished_game(played):
    _env, record, lines = played
    text, data = run("verify", record), run("verify", record, "--json")
    assert (text.returncode, data.returncode) == (0, 0)
    assert text.stdout.startswith("Sound and finished") and lines[-1]["head"] in text.stdout
    verdict = json.loads(data.stdout)
    assert (verdict["sound"], verdict["finished"], verdict["rounds"], verdict["fault"]) == (
        True,
        True,
        2,
        None,
    )
    assert (verdict["signers"], verdict["carried_on"]) == ([0], False) and "its end: Ana." in text.stdout
    assert all(verdict[field] == lines[-1][field] for field in ("head", "chips", "winners"))


def test_verify_tells_a_changed_record_from_a_short_one_and_a_missing_one(played, tmp_path):
    copy = shutil.copy(played[1], tmp_path / "copy")
    data = bytearray(copy.read_bytes())
    copy.write_bytes(data[: len(data) // 2])
    short = run("verify", copy)
    data[len(data) // 4] ^= 1
    copy.write_bytes(data)
    changed, missing = run("verify", copy), run("verify", tmp_path / "absent")
    assert (short.returncode, changed.returncode, missing.returncode) == (1, 1, 1)
    assert short.stdout.startswith("Unfinished") and changed.stdout.startswith("Not sound. At entry")
    assert "absent" in missing.stderr and "Traceback" not in missing.stderr


def test_history_counts_wins_and_lists_what_can_be_resumed(played):
    env, _record, lines = played
    history = json.loads(run("history", "--json", env=env).stdout)
    rounds_won = [line["winner"] for line in lines if line["event"] == "round_end"].count(0)
    assert (history["games"], history["rounds"], history["rounds_won"]) == (1, 2, rounds_won)
    assert history["games_won"] == (0 in lines[-1]["winners"])
    (unfinished,) = history["unfinished"]
    assert unfinished["names"][0] == "Ana", "the name last used is the default"
    text = run("history", env=env).stdout
    assert f"Rounds won: {rounds_won} of 2 ({50 * rounds_won}%)" in text and unfinished["game"] in text


def test_replay_gives_the_same_moves_with_every_hand(played):
    env, _record, lines = played
    replayed = events(run("replay", "--json", env=env).stdout)
    moves = [
        [line for line in game if line["event"] in ("play", "pass", "round_end", "game_end")]
        for game in (lines, replayed)
    ]
    assert moves[0] == moves[1]
    dealt = [line["hands"] for line in replayed if line["event"] == "hand"]
    assert dealt == [line["hands"] for line in lines if line["event"] == "round_end"]


def test_a_plain_replay_steps_both_ways(played):
    with Terminal(sixes("replay", played[1], "--plain"), size=(120, 60)) as terminal:
        terminal.wait_for("Enter: next move")
        terminal.send("n\nb\nh\nq\n")
        assert terminal.wait_exit() == 0
        after = terminal.output.decode().partition("Round 2.")[2]
        assert "Ana holds:" in after and "wins round 1" in after and "On the table: diamonds" in after


def test_an_empty_home_has_nothing_to_replay_or_resume():
    replay, resume = run("replay"), run("resume")
    assert (replay.returncode, resume.returncode) == (1, 1)
    assert "no finished game" in replay.stderr and "no unfinished game" in resume.stderr


def test_a_league_of_a_folder_counts_a_game_once_and_names_what_it_skips(played, tmp_path):
    env, record, lines = played
    folder = tmp_path / "records"
    folder.mkdir()
    for name in ("one.sixes", "copy.sixes"):
        shutil.copy(record, folder / name)
    (folder / "torn.sixes").write_bytes(record.read_bytes()[:40])
    wins = int(0 in lines[-1]["winners"])
    (own,), (given,) = (events(run("league", *paths, "--json", env=env).stdout) for paths in ((), (folder,)))
    (ana,) = own["players"]
    assert (own["event"], ana["name"], ana["games"], ana["wins"], ana["rating"]) == (
        "league",
        "Ana",
        1,
        wins,
        25,
    )
    assert given["players"] == own["players"] == own["evening"]["players"] and bytes.fromhex(ana["id"])
    assert [file["path"] for file in given["skipped"]] == [str(folder / "torn.sixes")]
    text = run("league", folder)
    assert text.returncode == 0 and text.stdout.count(f"1. Ana won {wins} of 1; par is 0.2.") == 2
    assert f"Skipped {folder / 'torn.sixes'}: " in text.stdout


def test_games_are_forgotten_by_the_ids_that_history_shows(played, tmp_path):
    shutil.copytree(played[0]["SIXES_HOME"], tmp_path / "home")
    (before,), text = events(run("history", "--json").stdout), run("history").stdout
    finished, unfinished = before["finished"][0]["game"], before["unfinished"][0]["game"]
    assert f"Its id is {finished}." in text and f"\n{unfinished}, saved" in text
    assert run("forget", finished[:8]).stdout == f"Game {finished} is deleted.\n"
    assert events(run("forget", unfinished, "--json").stdout, "forgotten")[0]["game"] == unfinished
    again = run("forget", finished)
    assert again.returncode == 1 and "There is no game" in again.stderr
    assert not list((tmp_path / "home" / "games").iterdir())
