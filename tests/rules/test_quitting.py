"""A quick sample of what `scripts/quitting` measures at length."""

import random
import runpy
from pathlib import Path

import pytest

from sixes_tui.bots import make_bot
from sixes_tui.bots.offline_game import play_on_views
from sixes_tui.rules import Game

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "quitting"))
TABLES = SCRIPT["TABLES"]


@pytest.mark.parametrize("table", TABLES)
def test_quitting_pays_with_only_a_forfeit_and_not_once_it_is_a_walkout(table):
    assert SCRIPT["report"](table, *SCRIPT["measure"](TABLES[table], games=100, seed=1))


def test_the_script_notices_when_a_walkout_costs_nothing(monkeypatch):
    void = Game.void
    monkeypatch.setattr(Game, "void", lambda game, absent, walkout=False: void(game, absent))
    assert not SCRIPT["report"]("one round", *SCRIPT["measure"](TABLES["one round"], games=50, seed=1))


class ScriptsDecks:
    def __init__(self, seed):
        self.seed, self.round = seed, 0

    def shuffle(self, deck):
        self.round += 1
        random.Random(f"{self.seed} {self.round} 0").shuffle(deck)


@pytest.mark.parametrize("rules", TABLES.values())
def test_the_scripts_games_are_those_of_the_rules(rules):
    for seed in "abcde":
        quick = SCRIPT["GameDeals"](rules, seed).rounds(Game.new(rules))
        full = play_on_views(rules, [make_bot("normal")] * rules.players, ScriptsDecks(seed))
        assert [(r.finished.chips, r.game_winners) for r in quick] == [
            (r.chips, r.game_winners) for r in full
        ]
