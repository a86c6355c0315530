"""`sixes serve` as a real process."""

import os
import signal

import pytest

from sixes_tui.cli import serve
from sixes_tui.table.api.client import Update
from sixes_tui.table.api.failures import Failure, Trouble
from sixes_tui.table.api.views import Connecting
from sixes_tui.ui.settings import SettingsFile
from tests.support.piped import Piped, events, run

SERVE = ("serve", "--port", 0, "--rounds", 1, "--players", 3)
needs_signals = pytest.mark.skipif(os.name == "nt", reason="Windows cannot send signals")


@needs_signals
def test_the_first_to_sit_leads_and_the_log_tells_each_game_without_cards_or_chat(tmp_path):
    with Piped(*SERVE, "--name", "Office") as table:
        table.process.stdin.close()
        address = table.line("Friends join with:").split()[-1]
        assert SettingsFile(tmp_path / "home" / "settings.toml").current.name == ""
        typed = "say a secret\nset chips 12\nstart\n"
        done = run("join", address, "--json", "--name", "Ana", "--auto", "easy", "--games", 2, typed=typed)
        assert done.returncode == 0 and len(events(done.stdout, "game_end")) == 2
        assert not events(done.stdout, "listening") and events(done.stdout, "chat")
        table.line("Ana has gone.")
        table.process.send_signal(signal.SIGTERM)
        assert table.finish() == 0
    log = "\n".join(table.seen)
    assert log.count("A game begins: Ana, Bot 1 and Bot 2.") == log.count(" the game with ") == 2
    assert "Ana has arrived." in log and "12 chips each" in log
    assert "secret" not in log and " plays " not in log and len(table.seen) < 15


@needs_signals
def test_with_json_it_tells_where_it_listens_and_the_tally():
    with Piped(*SERVE, "--json", "--start-at", 1) as table:
        address = table.event("listening")["address"]
        assert table.event("lobby")["names"] == []
        with Piped("join", address, "--plain", "--name", "Ana", "--games", 2) as ana:
            ana.send(*["1"] * 30)
            assert ana.line("The tally").startswith("The tally after 1 game: Ana won ")
            assert ana.finish() == 0
        assert table.event("start")["seat"] is None and table.event("game_end")
        assert [(row["name"], row["games"]) for row in table.event("lobby")["tally"]] == [("Ana", 1)]
        table.process.send_signal(signal.SIGTERM)
        assert table.finish() == 0


def test_a_port_in_use_and_a_bot_for_no_seat_are_refused():
    with Piped(*SERVE, "--json") as table:
        port = table.event("listening")["address"].rpartition(":")[2]
        second = run("serve", "--json", "--port", port)
    assert second.returncode == 1 and events(second.stdout)[-1]["reason"] == "port in use"
    assert run(*SERVE, "--auto", "easy").returncode == 2


def test_a_reader_who_falls_behind_costs_no_memory():
    class Flood:
        """A table that has all its say before a line of it is read."""

        closed = False

        def start(self, listener):
            for _ in range(3 * serve.MAX_UNREAD):
                listener(Update(Connecting("")))
            listener(Update(Failure(Trouble.INTERNAL)))

        def close(self):
            Flood.closed = True

    class Reader(list):
        say = list.append

    read = Reader()
    with pytest.raises(Failure):
        serve._keep(Flood(), read, lambda _update: ["something happened"])
    assert len(read) == serve.MAX_UNREAD and Flood.closed
