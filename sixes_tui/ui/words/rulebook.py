"""The rules of any table in words, in full and in brief."""

from typing import NamedTuple

from sixes_tui.rules import BAD_RULES, BadRules, Rules
from sixes_tui.rules.payout import ROUND_POINTS
from sixes_tui.table.api.views import Options
from sixes_tui.ui.language import N_, _, ngettext
from sixes_tui.ui.words.cards import rank_name, the_card
from sixes_tui.ui.words.play import amount

_BOTS = {"easy": N_("easy bots"), "normal": N_("normal bots"), "hard": N_("hard bots")}


class Section(NamedTuple):
    title: str
    paragraphs: list[str]


def bad_rules_text(error: BadRules) -> str:
    reason = _(BAD_RULES[error.code])
    return reason[0].upper() + reason[1:] + "."


def house_rules(rules: Rules) -> list[str]:
    """A few words for each way in which `rules` differ from the usual game, seats and chips aside."""
    rounds = rules.rounds or 0
    differences = (
        (rules.opener == 5, _("fives open")),
        (rules.cards != 40, _("{n} cards").format(n=rules.cards)),
        (rules.anticlockwise, _("anticlockwise")),
        (rules.sudden_death, _("sudden death")),
        (rules.ante, _("ante")),
        (rules.pay_for_cards, _("pay for cards")),
        (rounds > 0, ngettext("{n} round", "{n} rounds at most", rounds).format(n=rounds)),
    )
    return [words for applies, words in differences if applies]


def rules_summary(rules: Rules) -> str:
    """Such as `5 seats, 10 chips each, ante`."""
    if rules.target is None:
        stakes = _("{amount} each").format(amount=amount(rules.chips, rules))
    else:
        stakes = _("first to {amount}").format(amount=amount(rules.target, rules))
    return ", ".join([_("{n} seats").format(n=rules.players), stakes, *house_rules(rules)])


def options_summary(options: Options) -> str:
    """Such as `45 s a turn, hints on, normal bots`."""
    clock = _("{n} s a turn").format(n=options.turn_clock) if options.turn_clock else _("no turn clock")
    return ", ".join([clock, _("hints on") if options.hints else _("hints off"), _(_BOTS[options.bots])])


def rules_text(rules: Rules, deck: str) -> list[Section]:
    return [
        Section(_("The aim"), [_aim(rules)]),
        Section(_("The cards"), _cards(rules, deck)),
        Section(_("Your turn"), _turn(rules, deck)),
        Section(_("The end of a round"), _round_end(rules, deck)),
        Section(_("The end of the game"), _game_end(rules)),
    ]


def _aim(rules: Rules) -> str:
    if rules.target is not None:
        return _("Be the first to play all your cards, and score for those that the others still hold.")
    return _("Be the first to play all your cards, and take the pot. Everyone starts with {amount}.").format(
        amount=amount(rules.chips, rules)
    )


def _cards(rules: Rules, deck: str) -> list[str]:
    order = _("There are {n} cards in four suits. From low to high: {ranks}.").format(
        n=rules.cards, ranks=", ".join(rank_name(rank, deck) for rank in rules.ranks)
    )
    if rules.cards == 40:
        order += " " + _("There is no 8 or 9, so the 7 and the next card up are neighbours.")
    each, spare = divmod(rules.cards, rules.players)
    if spare:
        deal = _("All are dealt to the {players} players, {each} or {more} each.")
    else:
        deal = _("All are dealt to the {players} players, {each} each.")
    deal = deal.format(players=rules.players, each=each, more=each + 1)
    if rules.ante:
        deal += " " + _("Before each deal, everyone pays a chip into the pot.")
    return [order, deal]


def _turn(rules: Rules, deck: str) -> list[str]:
    lead = _("Whoever holds {card} starts by playing it.").format(card=the_card(rules.lead_card, deck))
    way = _("Turns go to the right.") if rules.anticlockwise else _("Turns go to the left.")
    if rules.target is None:
        passing = _("If you can play, you must. If you cannot, you pass and pay a chip into the pot.")
    else:
        passing = _("If you can play, you must. If you cannot, you pass.")
    columns = _(
        "Play one card. A {opener} opens the column of its suit. Any other card must be the next one up or "
        "the next one down in its column."
    )
    tip = _("Tip: open the suits where your own cards wait, and hold back the cards that others need.")
    return [f"{lead} {way}", columns.format(opener=rules.opener), passing, tip]


def _round_end(rules: Rules, deck: str) -> list[str]:
    if rules.target is None:
        prize = _("The first to play their last card takes the pot.")
    else:
        prize = _(
            "The first to play their last card scores {n} points, and one more for each card that the others "
            "hold. Each of the others loses a point for each card of their own."
        ).format(n=ROUND_POINTS)
    if rules.pay_for_cards:
        prize += " " + _(
            "The others also pay the winner a chip for each card left, as far as their chips go."
        )
    return [prize, _("Whoever led {card} deals the next round.").format(card=the_card(rules.lead_card, deck))]


def _game_end(rules: Rules) -> list[str]:
    if rules.target is not None:
        end = _("The game ends when someone reaches {amount}.").format(amount=amount(rules.target, rules))
    elif rules.sudden_death:
        end = _("The game ends the moment that a player pays their last chip. That pot goes to nobody.")
    else:
        end = _(
            "The game ends when a round leaves someone with no chips. If you pay your last chip you play the "
            "round out, passing for free, and may still win the pot."
        )
    if rules.rounds:
        end += " " + _("It ends after round {n} at the latest.").format(n=rules.rounds)
    if rules.target is not None:
        return [end, _("The most points win. Players who are level share the win.")]
    note = _("Tradition says nothing of the last chip or of ties: those two rules are this program's choice.")
    return [end, _("The most chips win. Players who are level share the win."), note]
