"""The games folder, through the launcher: what earlier releases stored, and files that cannot be read."""

import queue
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest

from net import files
from net.log.frames import first_line, pack
from net.log.journal import Journal
from net.log.wire import encode
from sixes_tui.rules import Rules
from sixes_tui.table.api.client import Player
from sixes_tui.table.api.events import GameEnded
from sixes_tui.table.api.failures import Failure, Trouble
from sixes_tui.table.api.views import Options
from sixes_tui.table.runtime.launcher import TableLauncher
from sixes_tui.table.storage.store import Store
from sixes_tui.table.storage.summary import SummaryV2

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


def test_a_journal_and_a_summary_of_format_2_open(games):
    shutil.copy(FORMATS / "v2.journal", games / "abc-0.journal")
    shutil.copy(FORMATS / "v2.summary", games / "def-0.summary")
    tables = TableLauncher(games.parent)
    assert [game.rules for game in tables.history()] == [Rules(players=3, first_to=1)]
    assert sum(play_out(tables.resume(BOT)).chips) == 30


def test_a_journal_of_format_1_is_migrated_only_when_it_is_written_to(games):
    old = (FORMATS / "v1.journal").read_bytes()
    (path := games / "abc-0.journal").write_bytes(old)
    journal = Journal(path)
    frames = journal.load()
    assert path.read_bytes() == old
    journal.append([b"new"], sync=True)
    journal.close()
    assert path.read_bytes().startswith(b"sixes journal 2\n")
    journal = Journal(path)
    assert journal.load() == [*frames, b"new"]
    journal.close()


def test_games_of_a_newer_sixes_are_listed_as_such_and_left_alone(games):
    unknown_rule = encode(["terms", 2, [["jokers", True]], [], 0, ["Ana"], [], 0])
    summary = SummaryV2(1, 0, unknown_rule, (1,) * 5, (0,), b"", (), False)
    stored = {
        "a-0.journal": b"sixes journal 3\nanything",
        "b-0.summary": b"sixes summary 3\nanything",
        "c-0.summary": first_line("summary", 2) + pack(encode(summary)),
        "c-0.sixes": b"sixes record 3\n",
        "junk-0.summary": b"junk",
    }
    for name, data in stored.items():
        (games / name).write_bytes(data)
    tables = TableLauncher(games.parent)
    assert [path.name for path in tables.newer()] == ["a-0.journal", "b-0.sixes", "c-0.sixes"]
    assert tables.verify(games / "c-0.sixes").newer
    for attempt in (lambda: tables.resume(BOT), lambda: tables.replay(games / "c-0.sixes")):
        with pytest.raises(Failure) as failure:
            attempt()
        assert failure.value.trouble is Trouble.NEWER_FILE
    assert {name: (games / name).read_bytes() for name in stored} == stored


def test_many_players_can_start_in_one_folder_at_once(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: Store(tmp_path).prepare(), range(40)))
    assert list((tmp_path / "games").iterdir()) == []


def test_on_macos_a_sync_goes_past_the_drives_cache(tmp_path, monkeypatch):
    fcntl, asked = pytest.importorskip("fcntl"), []
    monkeypatch.setattr(files, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda descriptor, command: asked.append(command))
    journal = Journal(tmp_path / "game.journal")
    journal.create([b"ticket"])
    journal.append([b"entry"], sync=True)
    journal.close()
    assert asked == [51] * 3  # The new file, its folder, and the entry.
