"""`sixes resume` in a folder that several players share."""

import re

import pytest

from tests.support.piped import Piped, events, run
from tests.support.terminal import Terminal, sixes


@pytest.fixture
def two_seats():
    """Ana's seat and then Ben's, in one unfinished game."""
    with Piped("host", "--json", "--port", 0, "--start-at", 2, "--name", "Ana", "--chips", 12) as ana:
        address = ana.event("listening")["address"]
        with Piped("join", address, "--json", "--name", "Ben") as ben:
            assert ana.event("hand") and ben.event("hand")


def seat(*flags):
    with Piped("resume", "--json", *flags) as program:
        line = program.event("start", "error")
    return line.get("seat", line.get("reason"))


def test_a_name_picks_the_seat_and_a_person_is_asked(two_seats):
    latest, other = events(run("history", "--json").stdout)[0]["unfinished"]
    assert {latest["owner"], other["owner"]} == {"Ana", "Ben"}
    assert seat() == latest["seat"] and seat("--name", other["owner"]) == other["seat"]
    assert seat("--name", "Cy") == "nothing to resume"

    unanswered = run("resume")
    assert unanswered.returncode == 1 and "Your hand" not in unanswered.stdout
    assert "The seat is Ana's. Round 1. Standings: Ana, 12 chips;" in unanswered.stdout
    with Terminal(sixes("resume"), size=(300, 24)) as terminal:
        number = terminal.wait_for(lambda text: re.search(r"(\d): .*The seat is Ben's", text))[1]
        terminal.send(f"{number}\n")
        terminal.wait_for("(you)")
        with Piped("resume", "--plain") as second:  # Ben's seat is open, and Ana's is no more his for that.
            assert "Ana's" in second.line("The seat is", "Your hand")


def test_a_person_is_asked_before_getting_a_game_begun_under_another_name():
    run("play", "--json", "--name", "Ana")
    with Terminal(sixes("resume", "--plain")) as own:
        own.wait_for("Your turn")
    run("play", "--json", "--name", "Ben")
    with Terminal(sixes("resume", "--plain"), size=(300, 24)) as terminal:
        terminal.wait_for("Type a number")
        terminal.send("0\n")
        assert terminal.wait_exit() == 0 and b"Your hand" not in terminal.output
    assert "Ben" in run("resume", typed="quit\n").stdout
