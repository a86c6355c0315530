"""A game in two words: one for the cards, and one for the play."""

from collections.abc import Sequence

from sixes_tui.bots.review.findings import Cards, Decision, Play, Verdict

# Deals are good or poor when together they moved the chance by this much of an even share.
NOTABLE_LUCK = 0.25
# The chance given away for each decision, again as a part of an even share.
GOOD_PLAY = 0.008
FAIR_PLAY = 0.025


def sum_up(players: int, deal_luck: float, decisions: Sequence[Decision]) -> Verdict:
    luck = deal_luck * players
    cards = Cards.AVERAGE if abs(luck) < NOTABLE_LUCK else Cards.GOOD if luck > 0 else Cards.POOR
    if not decisions:
        return Verdict(cards, Play.NO_CHOICES)
    cost = players * sum(decision.cost for decision in decisions) / len(decisions)
    # Nobody is told off without a mistake to look at.
    if cost <= GOOD_PLAY or not any(decision.mistake for decision in decisions):
        return Verdict(cards, Play.GOOD)
    return Verdict(cards, Play.FAIR if cost <= FAIR_PLAY else Play.POOR)
