import typing
from dataclasses import fields, replace

import pytest

from sixes_tui.bots.hints import Hint, Reason
from sixes_tui.rules import BAD_RULES, PRESETS, BadRules, Game, Rules, parse_card
from sixes_tui.table.api import events
from sixes_tui.table.api.failures import Failure, Trouble
from sixes_tui.table.api.views import Cause, Door, LobbyView, Options, Pause, RoundResult
from sixes_tui.ui import words
from sixes_tui.ui.language import set_language
from sixes_tui.ui.settings import DECKS

NAMES = ("Ana", "{name} [/", "Cy", "Di", "Ed")
SIX = parse_card("6D")
RESULT = RoundResult(2, 1, 4, (9, 14, 9, 9, 9), (-1, 4, -1, -1, -1), (None,) * 5, (None,) * 5, True)
EVENTS = [
    events.Started(0, NAMES, (10,) * 5),
    events.Dealt(1, 1, (SIX,)),
    events.YourTurn((SIX,)),
    events.Played(1, SIX),
    events.Passed(1, 1),
    events.Passed(1, 0),
    events.RoundEnded(RESULT),
    events.RoundEnded(replace(RESULT, winner=None)),
    events.GameEnded((1,), RESULT.chips, "00"),
    events.GameEnded((1, 2), RESULT.chips, "00"),
    events.Left(1),
    events.Back(1),
    events.Redealt(),
    events.CarriedOn((0, 3, 0, 0, 0)),
    events.Caught(1, "a bad proof"),
    events.RecordNotWritten("usb/game.sixes: No such file or directory", None),
    events.LatestInUse("0a1b"),
    events.ClockRanOut(SIX),
    events.Said("Ana", "{hello}"),
    *(events.NotPlayed(SIX, objection) for objection in events.Objection),
    *(events.Hinted(Hint(SIX, reason, 2)) for reason in Reason),
]


@pytest.fixture(params=["en", "es"])
def language(request):
    set_language(request.param)
    yield request.param
    set_language("en")


@pytest.mark.parametrize("deck", DECKS)
def test_a_cards_name_can_be_typed_back(language, deck):
    for card in Rules(cards=48).deck:
        assert parse_card(words.card_name(card, deck)) == parse_card(words.the_card(card, deck)) == card
    for ascii in (False, True):
        assert len({words.card_face(card, deck, ascii) for card in Rules(cards=48).deck}) == 48


def test_articles_agree(language):
    named = [words.the_card(parse_card(card), deck) for deck in DECKS for card in ("JH", "QH")]
    assert named == {
        "en": ["the sota of copas", "the caballo of copas", "the jack of hearts", "the queen of hearts"],
        "es": ["la sota de copas", "el caballo de copas", "la jota de corazones", "la reina de corazones"],
    }[language]  # fmt: skip


@pytest.mark.parametrize("you", [1, None])
def test_every_event_has_its_own_sentence(language, you):
    assert {type(event) for event in EVENTS} == set(typing.get_args(events.Event))
    lines = [words.event_text(event, Game.new(Rules()), NAMES, you, "french") for event in EVENTS]
    assert all(lines) and len(set(lines)) == len(EVENTS)


def test_names_stay_as_typed():
    game = Game.new(Rules())
    assert (
        words.event_text(events.Played(1, SIX), game, NAMES, 0, "french", short=True) == "{name} [/ plays 6♦."
    )
    told = words.event_text(events.RoundEnded(RESULT), game, NAMES, 1, "french")
    assert told == "You win round 2 and take 4 chips."


def test_every_trouble_has_its_own_words_and_advice(language):
    told = [words.failure_text(Failure(trouble, "de\x1btail")) for trouble in Trouble]
    assert len({what for what, advice in told if advice}) == len(Trouble)
    assert not any("\x1b" in what for what, _advice in told)
    assert "6640" in words.failure_text(Failure(Trouble.PORT_IN_USE, "6640"))[0]


def test_every_pause_names_who_holds_it_up(language):
    told = {words.pause_text(Pause(cause, (2,)), NAMES)[0] for cause in Cause}
    assert len(told) == len(Cause) and all("Cy" in line for line in told)


def test_every_refusal_of_rules_has_its_own_words(language):
    assert len({words.bad_rules_text(BadRules(code)) for code in BAD_RULES}) == len(BAD_RULES)


@pytest.mark.parametrize(
    ("played", "card", "reason"),
    [
        ("", "6H", "The round starts with the 6 of diamonds."),
        ("6D", "6D", "That card is on the table already."),
        ("6D", "5H", "That suit is closed until someone plays the 6 of hearts."),
        ("6D 7D", "KD", "That card has to wait for the jack of diamonds."),
        ("6D 7D", "AD", "That card has to wait for the 5 of diamonds."),
    ],
)
def test_an_unplayable_card_says_what_it_waits_for(played, card, reason):
    game = replace(Game.new(Rules()).deal(), played=frozenset(map(parse_card, played.split())))
    assert words.why_not(parse_card(card), game, "french") == reason


def test_each_house_rule_changes_the_rules_text_and_the_summary(language):
    changes = {"players": 3, "chips": 12, "cards": 48, "rounds": 3, "opener": 5, "target": 30, "first_to": 5}
    changes |= {field.name: True for field in fields(Rules) if field.type is bool}
    assert set(changes) == {field.name for field in fields(Rules)}
    tables = [*PRESETS.values(), *(Rules(**{name: value}) for name, value in changes.items())]
    assert len({str(words.rules_text(rules, "spanish")) for rules in tables}) == len(tables)
    assert len({words.rules_summary(rules) for rules in tables}) == len(tables)


@pytest.mark.parametrize(
    ("people", "applies", "does_not"),
    [
        (1, "stop the table", "every hand"),
        (2, "two computers", "cut off"),
        (3, "bot's hand", "two computers"),
        (5, "cut off", "bot"),
    ],
)
def test_only_the_limits_of_this_table_are_stated(people, applies, does_not):
    limits = " ".join(words.trust_limits(LobbyView(NAMES[:people], 0, Rules(), Options(), ())))
    assert applies in limits and does_not not in limits and "audited" in limits


def test_the_lines_for_friends():
    assert words.join_line("192.168.1.20:6640") == "sixes join 192.168.1.20"
    assert words.join_line("[fd00::1]:7000", password=True) == 'sixes join "[fd00::1]:7000" --password'
    assert words.ssh_line(Door("[fd00::1]:2222", "SHA256:x")) == "ssh -p 2222 yourname@fd00::1"
