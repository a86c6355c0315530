import pytest
from hypothesis import given
from hypothesis import strategies as st

from sixes_tui.rules import Card, Rules, Suit, UnreadableCard, parse_card

SPELLINGS = {
    "6D": [
        "6d",
        "d6",
        "6♦",
        "♦6",
        "6♦\ufe0f",
        "6 of diamonds",
        "6 de oros",
        "Seis de Oros",
        " '6D'\r\n",
        "\ufeff6 D",
    ],
    "AD": ["1d", "d1", "as de oros", "the ace of diamonds", "ＡＤ"],
    "AS": ["as", "sa", "as de espadas"],
    "JH": ["sota de copas", "10 de copas", "jack of hearts", "j♥", "J de corazones"],
    "QS": ["el caballo de espadas", "11s", "queen spades"],
    "KC": ["rey de bastos", "c12", "K♣", "rey de tréboles"],
}


@pytest.mark.parametrize(("name", "texts"), SPELLINGS.items())
def test_reads_what_people_type(name, texts):
    assert {text: str(parse_card(text)) for text in texts} == dict.fromkeys(texts, name)


def test_reads_back_every_card():
    deck = Rules(cards=48).deck
    assert tuple(parse_card(str(card)) for card in deck) == deck


@pytest.mark.parametrize(
    "text", ["", "6", "oros", "0D", "13D", "-6D", "6X", "6D 7D", "1 2 D", "6D" + " " * 99]
)
def test_refuses_what_names_no_card(text):
    with pytest.raises(UnreadableCard, match="not a card"):
        parse_card(text)


@given(st.text())
def test_any_text_is_a_card_or_a_short_printable_refusal(text):
    try:
        assert parse_card("\x1b" + text * 9) in Rules(cards=48).deck
    except UnreadableCard as error:
        assert str(error).isprintable()
        assert len(str(error)) < 800


def test_cards_sort_in_deck_order():
    deck = Rules().deck
    assert " ".join(map(str, deck[:11])) == "AD 2D 3D 4D 5D 6D 7D JD QD KD AH"
    assert tuple(sorted(set(deck))) == deck
    assert Card(0, 6).suit is Suit.DIAMONDS


@pytest.mark.parametrize(("suit", "rank"), [(0, 0), (0, 13), (0, True), (0, "6"), (4, 6)])
def test_there_are_no_other_cards(suit, rank):
    with pytest.raises(ValueError):
        Card(suit, rank)
