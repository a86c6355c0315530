import json
import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from sixes_tui.cli import main

ARENA = [sys.executable, "-P", "-m", "sixes_tui", "arena"]  # -P: like the command, ignore the current folder
OWN_BOTS = """
import os, random, sys, time

class Chatty:
    def choose(self, view):
        print("thinking")
        return random.choice(view.legal)

class Cheat:
    def choose(self, view):
        return "6D"

class Broken:
    def choose(self, view):
        return 1 / 0

class Dies:
    def choose(self, view):
        os._exit(3)

class Stuck:
    def choose(self, view):
        os.write(2, b"stuck\\n")
        time.sleep(200)

class Mute:
    pass
"""


@pytest.fixture
def own_bots(tmp_path, monkeypatch):
    (tmp_path / "own.py").write_text(OWN_BOTS)
    monkeypatch.chdir(tmp_path)


def arena(line):
    return subprocess.run([*ARENA, *line.split()], capture_output=True, text=True)


def results(capsys, line):
    assert main(["arena", "--json", "--jobs", "1", *line.split()]) == 0
    return json.loads(capsys.readouterr().out)


def test_json_counts_in_the_order_of_the_bots_and_follows_the_seed(capsys):
    line = "--bots easy,normal,easy,easy,easy --games 203 --seed "
    result = results(capsys, line + "1")
    assert result["games"] == pytest.approx(sum(result["game_wins"])) == 203
    assert result["rounds"] == sum(result["round_wins"])
    assert result["turns"] > 30 * result["rounds"] > result["passes"] > 0
    assert result["game_intervals"][1][0] > result["game_intervals"][0][1]
    assert results(capsys, line + "1") == result
    assert results(capsys, line + "2")["turns"] != result["turns"]


def test_house_rules_apply_and_hard_plays_by_default(capsys):
    result = results(capsys, "--rules cinquillo --rounds 1 --games 2")
    assert (result["bots"], result["rounds"]) == (["hard", "normal", "normal", "normal"], 2)


def test_people_get_a_table_with_intervals(capsys):
    assert main(["arena", "--lang", "en", "--bots", "Normal, normal,normal", "--games", "30"]) == 0
    printed = capsys.readouterr()
    assert printed.out.splitlines()[1].split()[:3] == ["normal", "33.3%", "(23.3-43.3)"]
    assert not printed.err


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("--bots easy,easy", "3 to 8"),
        ("--bots easy,easy,brutal", "brutal"),
        ("--bots easy,easy,easy --players 4", "4 seats"),
        ("--games 0", "--games"),
        ("--jobs -1", "--jobs"),
    ],
)
def test_wrong_usage_names_the_cause(capsys, line, reason):
    with pytest.raises(SystemExit) as stop:
        main(["arena", "--lang", "en", *line.split()])
    assert stop.value.code == 2
    assert reason in capsys.readouterr().err


def test_an_own_bot_plays_the_same_games_on_any_number_of_processes(own_bots):
    one, two = (arena(f"--bots own:Chatty,easy,normal --games 20 --json --jobs {jobs}") for jobs in (1, 2))
    assert json.loads(one.stdout)["games"] == 20
    assert one.stdout == two.stdout
    assert "thinking" in two.stderr


@pytest.mark.parametrize(
    ("bot", "jobs", "reason"),
    [
        ("nowhere:Bot", 1, "No module named 'nowhere'"),
        ("own:Absent", 1, "no class Absent"),
        ("own:Mute", 1, "no method choose"),
        ("own:Cheat", 1, "chose '6D'"),
        ("own:Broken", 2, "own.py, line 15"),
        ("own:Dies", 2, "died"),
    ],
)
def test_a_faulty_bot_is_reported_without_a_traceback(own_bots, bot, jobs, reason):
    done = arena(f"--bots easy,{bot},easy --jobs {jobs}")
    assert done.returncode == 1
    assert reason in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_stopping_the_arena_leaves_no_worker_even_if_a_bot_hangs(own_bots, name):
    with subprocess.Popen(
        [*ARENA, "--bots", "own:Stuck,easy,easy", "--jobs", "2"],
        stderr=subprocess.PIPE,
        # A shell starts its background jobs with SIGINT ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stderr.readline() == b"stuck\n"
        process.send_signal(getattr(signal, name))
        # The pipe closes only when every process that shares it has ended.
        assert b"Traceback" not in process.communicate(timeout=100)[1]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar_that_is_wiped():
    ours, theirs = os.openpty()
    command = [*ARENA, "--bots", "easy,easy,easy", "--games", "30"]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=theirs, env=os.environ | {"TERM": "xterm"}
    ):
        os.close(theirs)
        shown = b""
        with suppress(OSError), open(ours, "rb", buffering=0) as terminal:
            while data := terminal.read(1024):
                shown += data
    assert b"...]  0/30" in shown
    assert shown.endswith(b"   \r")
