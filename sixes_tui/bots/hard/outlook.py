"""What the end of a round is worth to a seat: its chance of going on to win the game."""

import math
from collections.abc import Sequence
from functools import lru_cache

from sixes_tui.bots.hard.playouts import Ending
from sixes_tui.rules import Game, Rules
from sixes_tui.rules.payout import ends_game, pay_out

# A chip is worth this much in itself, so that the bot still plays well in a game that is won or lost.
CHIP = 0.001
# With about a round to go, each chip of lead multiplies the odds of winning by e to this power.
SLOPE = 0.27
# Standings whose chances are remembered: all those of the default game, in a few megabytes at most.
REMEMBERED = 5000


class Outlook(dict[Ending, float]):
    """The worth of each ending, worked out when it is first looked up."""

    def __init__(self, game: Game, seat: int) -> None:
        rules = game.rules
        self._game, self._seat = game, seat
        self._order = rules.seats_from(seat)
        self._all_chips = game.pot + sum(game.chips)
        self._cards_matter = rules.target is not None or rules.pay_for_cards or rules.sudden_death
        self._chances = _chances(rules, game.round if rules.rounds else 1)

    def __missing__(self, ending: Ending) -> float:
        chips, died = self.settle(ending)
        ours = chips[self._seat]
        chances = _final_chances(chips) if died else self._chances[tuple(sorted(chips))]
        worth = self[ending] = chances[ours] + CHIP * ours
        return worth

    def settle(self, ending: Ending) -> tuple[Sequence[int], bool]:
        """The chips after this ending, and whether it is a sudden death."""
        game = self._game
        laps, last = divmod(ending[-1] - 1, len(self._order))
        winner = self._order[last]
        chips: Sequence[int] = game.chips
        if game.rules.target is None:
            chips = [held - paid if held > paid else 0 for held, paid in zip(chips, ending, strict=False)]
        left = list(game.counts)
        if self._cards_matter:
            for i, seat in enumerate(self._order):
                left[seat] -= laps + (i <= last) - ending[seat]
            if left[winner]:
                return chips, True
        return pay_out(game.rules, chips, self._all_chips - sum(chips), left, winner), False


class _Chances(dict[tuple[int, ...], dict[int, float]]):
    """For everyone's chips after a round, the chance that a seat with so many wins the game."""

    def __init__(self, rules: Rules, round: int) -> None:
        self._rules, self._round = rules, round

    def __missing__(self, chips: tuple[int, ...]) -> dict[int, float]:
        if len(self) >= REMEMBERED:
            self.clear()
        over = ends_game(self._rules, chips, self._round)
        chances = self[chips] = _final_chances(chips) if over else _estimate(self._rules, chips, self._round)
        return chances


_chances = lru_cache(maxsize=1)(_Chances)


def _final_chances(chips: Sequence[int]) -> dict[int, float]:
    most = max(chips)
    return dict.fromkeys(chips, 0.0) | {most: 1 / chips.count(most)}


def _estimate(rules: Rules, chips: Sequence[int], round: int) -> dict[int, float]:
    """The more chips the likelier, and the more so as the end draws near."""
    # `stake` is how far a round moves the standings. `nearness` grows to about 1 with one round to come.
    most = max(chips)
    if rules.target is None:
        stake = 1 + 0.5 * rules.ante + rules.pay_for_cards
        nearness = 2 * stake * math.hypot(*[1 / (held + 2 * stake) for held in chips])
    else:
        stake = 1.25
        nearness = 1 / math.sqrt(1 + (rules.target - most) / 4)
    if rules.rounds is not None:
        nearness = max(nearness, 1 / math.sqrt(rules.rounds - round))
    odds = {held: math.exp(SLOPE * nearness / stake * (held - most)) for held in chips}
    total = sum(odds[held] for held in chips)
    return {held: odd / total for held, odd in odds.items()}
