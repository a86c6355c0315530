"""The rules of Sixes as pure, immutable values: cards, house rules and the public state of a game."""

from sixes_tui.rules.cards import Card, Suit, UnreadableCard, parse_card
from sixes_tui.rules.game import Game, IllegalMove, stand_in
from sixes_tui.rules.house import BAD_RULES, PRESETS, BadRules, Rules

__all__ = [
    "BAD_RULES",
    "PRESETS",
    "BadRules",
    "Card",
    "Game",
    "IllegalMove",
    "Rules",
    "Suit",
    "UnreadableCard",
    "parse_card",
    "stand_in",
]
