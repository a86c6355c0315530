"""What the end of a round does to the chips, on plain numbers, so that bots can ask "what if" cheaply."""

from collections.abc import Sequence

from sixes_tui.rules.house import Rules

# What the winner of a round scores in a game for points, beside one for each card left.
ROUND_POINTS = 5


def pay_out(rules: Rules, chips: Sequence[int], pot: int, left: Sequence[int], winner: int) -> list[int]:
    """Everyone's chips, or points, once the winner is paid. `left` is how many cards each seat holds."""
    if rules.target is not None:
        after = [points - cards for points, cards in zip(chips, left, strict=True)]
        after[winner] += ROUND_POINTS + sum(left)
    elif rules.pay_for_cards:
        after = [max(0, held - cards) for held, cards in zip(chips, left, strict=True)]
        after[winner] += pot + sum(chips) - sum(after)
    else:
        after = list(chips)
        after[winner] += pot
    return after


def ends_game(rules: Rules, chips: Sequence[int], round: int) -> bool:
    """Whether the game is over when this round has left these chips."""
    if round == rules.rounds:
        return True
    return min(chips) <= broke_at(rules) if rules.target is None else max(chips) >= rules.target


def broke_at(rules: Rules) -> int:
    """With this few chips a seat cannot start another round. Under sudden death the ante would take
    a last chip and end the game with the standings unchanged, so it ends without that deal."""
    return int(rules.ante and rules.sudden_death)


def richest(chips: Sequence[int]) -> tuple[int, ...]:
    """The seats level on the most chips."""
    most = max(chips)
    return tuple(seat for seat, held in enumerate(chips) if held == most)
