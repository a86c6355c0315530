"""What the end of a round is worth to a seat: its chance of going on to win the game."""

import math
from collections.abc import Sequence

from sixes_tui.bots.hard.playouts import Ending
from sixes_tui.rules import Game, Rules
from sixes_tui.rules.payout import ends_game, pay_out, richest

# A chip is worth this much in itself, so that the bot still plays well in a game that is won or lost.
CHIP = 0.001
# With about a round to go, each chip of lead multiplies the odds of winning by e to this power.
SLOPE = 0.27


class Outlook(dict[Ending, float]):
    """The worth of each ending, worked out when it is first looked up."""

    def __init__(self, game: Game, seat: int) -> None:
        self._game, self._seat = game, seat
        self._order = game.rules.seats_from(seat)
        self._all_chips = game.pot + sum(game.chips)

    def __missing__(self, ending: Ending) -> float:
        chips, over = self.settle(ending)
        chance = win_chance(self._game.rules, chips, self._game.round, over, self._seat)
        worth = self[ending] = chance + CHIP * chips[self._seat]
        return worth

    def settle(self, ending: Ending) -> tuple[Sequence[int], bool]:
        """The chips after this ending, and whether the game is then over."""
        game, rules = self._game, self._game.rules
        laps, last = divmod(ending[-1] - 1, rules.players)
        left = list(game.counts)
        for i, seat in enumerate(self._order):
            left[seat] -= laps + (i <= last) - ending[seat]
        chips: Sequence[int] = game.chips
        if rules.target is None:
            chips = [
                held - passes if held > passes else 0 for held, passes in zip(chips, ending, strict=False)
            ]
        winner = self._order[last]
        if left[winner]:  # the last turn was a sudden death
            return chips, True
        chips = pay_out(rules, chips, self._all_chips - sum(chips), left, winner)
        return chips, ends_game(rules, chips, game.round)


def win_chance(rules: Rules, chips: Sequence[int], round: int, over: bool, seat: int) -> float:
    """Exact when the game is over. Until then it is an estimate: the more chips the likelier, and the
    more so as the end draws near."""
    if over:
        winners = richest(chips)
        return (seat in winners) / len(winners)
    # `stake` is how far a round moves the standings, and `nearness` grows to about 1 with one round to come.
    if rules.target is None:
        stake = 1 + 0.5 * rules.ante + rules.pay_for_cards
        nearness = 2 * stake * math.hypot(*[1 / (held + 2 * stake) for held in chips])
    else:
        stake = 1.25
        nearness = 1 / math.sqrt(1 + (rules.target - max(chips)) / 4)
    if rules.rounds is not None:
        nearness = max(nearness, 1 / math.sqrt(rules.rounds - round))
    slope, most = SLOPE * nearness / stake, max(chips)
    odds = [math.exp(slope * (held - most)) for held in chips]
    return odds[seat] / sum(odds)
