"""The games folder, through the launcher: what earlier releases stored, and files that cannot be read."""

import queue
import shutil
from pathlib import Path

import pytest

from sixes_tui.rules import Rules
from sixes_tui.table.api.client import Player
from sixes_tui.table.api.events import GameEnded
from sixes_tui.table.api.failures import Failure, Trouble
from sixes_tui.table.api.views import Options
from sixes_tui.table.runtime.launcher import TableLauncher

FORMATS = Path(__file__).parents[2] / "formats"
BOT = Player("Ana", auto="easy")


@pytest.fixture
def games(tmp_path):
    (tmp_path / "games").mkdir()
    return tmp_path / "games"


def play_out(client):
    updates = queue.SimpleQueue()
    client.start(updates.put)
    try:
        while True:
            update = updates.get(timeout=120)
            assert not isinstance(update.view, Failure)
            for event in update.events:
                if isinstance(event, GameEnded):
                    return event
    finally:
        client.close()


def test_a_finished_game_goes_into_the_history_and_its_secrets_go(tmp_path):
    tables = TableLauncher(tmp_path)
    ending = play_out(tables.play(BOT, Rules(players=3, rounds=1), Options()))
    (past,) = tables.history()
    assert (past.names, past.chips, past.winners) == (("Ana", "Bot 1", "Bot 2"), ending.chips, ending.winners)
    assert tables.replay(past.record).head == ending.head
    assert not tables.unfinished()


def test_a_journal_of_format_1_resumes(games):
    shutil.copy(FORMATS / "v1.journal", games / "abc-0.journal")
    tables = TableLauncher(games.parent)
    assert [(game.id, game.names[0]) for game in tables.unfinished()] == [("abc-0", "P0")]
    assert sum(play_out(tables.resume(Player("", auto="easy", bind="127.0.0.1"), "ab")).chips) == 30


def test_a_summary_of_format_1_is_listed(games):
    shutil.copy(FORMATS / "v1.summary", games / "abc-0.summary")
    (past,) = TableLauncher(games.parent).history()
    assert (past.names, past.rules.players, sum(past.chips)) == (("Ana", "Bot 1", "Bot 2"), 3, 30)


def test_damaged_files_are_left_alone_and_hide_nothing_else(games):
    journal = (FORMATS / "v1.journal").read_bytes()
    damaged = journal[:9000] + bytes([journal[9000] ^ 1]) + journal[9001:]
    (games / "bad-0.journal").write_bytes(damaged)
    (games / "junk-0.journal").write_bytes(b"junk")
    (games / "junk-0.summary").write_bytes(b"junk")
    shutil.copy(FORMATS / "v1.summary", games / "abc-0.summary")
    tables = TableLauncher(games.parent)
    assert (len(tables.history()), len(tables.unfinished())) == (1, 1)
    for game in ("bad", "junk"):
        with pytest.raises(Failure) as failure:
            tables.resume(BOT, game)
        assert failure.value.trouble is Trouble.BAD_FILE
    assert (games / "bad-0.journal").read_bytes() == damaged
