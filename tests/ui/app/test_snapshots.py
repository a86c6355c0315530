"""Every screen as text, at 80x24 and at 140x45. SIXES_UPDATE_SNAPSHOTS=1 writes them anew."""

import os
import re
from pathlib import Path

import pytest
from rich.cells import cell_len

from sixes_tui.rules import PRESETS, Rules, Suit
from sixes_tui.ui.app.kit.canvas import Canvas
from sixes_tui.ui.app.kit.faces import Faces
from sixes_tui.ui.app.kit.text import width
from sixes_tui.ui.app.table.arrangement import arrange
from sixes_tui.ui.app.table.seats import Seats
from sixes_tui.ui.look import Look
from sixes_tui.ui.words.cards import short_suit
from tests.support.scenes import SCENES, Story, scene
from tests.support.screens import run_async

SNAPSHOTS = Path(__file__).with_name("snapshots")
SIZES = ((80, 24), (140, 45))
STORY = Story()
CROWDED = Story(Rules(players=8, cards=48, chips=999, rounds=3))
LONG_HANDS = Story(Rules(players=3, cards=48))
AT_THE_TABLE = ("deal", "hint", "stand-in", "paused", "watching", "result", "standings", "replay", "lobby")
LOOKING_BACK = ("review", "mistake", "mistake-hands-up", "standings-daily")
IN_A_ROOM = ("lobby-between-games", "sitting-out", "standings-room")


@pytest.fixture
def cut_off(monkeypatch):
    """Collects any text that is drawn past the edge of its widget."""
    lost, put = [], Canvas.put

    def noting_put(canvas, x, y, text, role=""):
        inside = x >= 0 and x + width(text.rstrip()) <= canvas.width and 0 <= y < canvas.height
        if text.strip() and canvas.width and canvas.height and not inside:
            lost.append((text, x, y, canvas.width, canvas.height))
        return put(canvas, x, y, text, role)

    monkeypatch.setattr(Canvas, "put", noting_put)
    return lost


async def shots(person, cut_off, sizes=SIZES):
    for size in sizes:
        await person.resize(*size)
        # While the size changes, a widget may be drawn once at a size that it does not keep.
        cut_off.clear()
        for screen in person.app.screen_stack:
            for picture in screen.query("Picture"):
                picture.redraw()
        await person.settle()
        assert {cell_len(line) for line in person.lines} == {size[0]}
        assert cut_off == [], person.text
        yield size, person.text


def shows(text, card):
    """Whether a Spanish card is there by its initial, or as a face with its rank over its suit's name."""
    rows = text.split("\n")
    corners = [
        (y, m.start(1)) for y, row in enumerate(rows) for m in re.finditer(rf"[│║]({card.rank})\b", row)
    ]
    named = (short_suit(card.suit) in row[x : x + 6] for y, x in corners for row in rows[y + 3 : y + 7])
    return Faces("spanish", False).label(card) in text or any(named)


def compare(name, text):
    path = SNAPSHOTS / f"{name}.txt"
    if os.environ.get("SIXES_UPDATE_SNAPSHOTS"):
        path.write_text(text, encoding="utf-8")
    assert text == path.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", SCENES)
@run_async
async def test_each_screen_looks_as_it_did(name, cut_off):
    async with scene(name, STORY) as person:
        compare(name, "".join([f"== {w}x{h}\n{text}\n" async for (w, h), text in shots(person, cut_off)]))


@pytest.mark.parametrize("name", SCENES)
@run_async
async def test_spanish_in_ascii_with_eight_seats_fits_and_has_no_colour(name, cut_off):
    look = Look(ascii=True, colour=False)
    async with scene(name, CROWDED, look=look, language="es", deck="spanish") as person:
        async for size, text in shots(person, cut_off):
            assert text.isascii()
            with person.app._context():
                styles = [segment.style for strip in person.strips for segment in strip if segment.style]
            assert all(c is None or c.is_default for style in styles for c in (style.color, style.bgcolor))
            if name in AT_THE_TABLE and name != "lobby":
                assert all(seat in text for seat in ("Ben", "Carmen", "Bot 1", "Bot 2", "Maxim", "Bot 3"))
            if name in ("hint", "result") and size == SIZES[0]:
                compare(f"{name}-eight-seats-ascii", text + "\n")
        await person.resize(40, 12)
        assert person.text.isascii() and len(person.lines) == 12


@pytest.mark.parametrize("name", AT_THE_TABLE)
@pytest.mark.parametrize("story", [LONG_HANDS, Story(PRESETS["cinquillo"])], ids=["three seats", "cinquillo"])
@run_async
async def test_the_longest_hands_and_a_game_for_points_fit(name, story, cut_off):
    async with scene(name, story, deck="spanish", theme="light") as person:
        async for _size, text in shots(person, cut_off):
            view = person.app.screen.felt.view
            if name in ("deal", "hint", "stand-in", "replay"):
                cards = [*view.hand, *(card for seat in view.seats for card in seat.face_up)]
                assert cards and all(shows(text, card) for card in cards)


@pytest.mark.parametrize(
    "name",
    [*AT_THE_TABLE, *IN_A_ROOM, "lobby-mixed", "standings-walkout", "history", "lesson"],
)
@pytest.mark.parametrize(
    ("story", "language"),
    [(Story(Rules(first_to=3)), "en"), (CROWDED, "es")],
    ids=["first to 3", "eight seats"],
)
@run_async
async def test_nothing_is_cut_off_on_a_phone_or_a_huge_screen(name, story, language, cut_off):
    async with scene(name, story, language=language, motion=name in ("deal", "result")) as person:
        await person.until(lambda: not any(felt.flights for felt in person.app.screen.query("Felt")))
        async for _size, text in shots(person, cut_off, ((45, 30), (220, 60))):
            if name in AT_THE_TABLE:
                assert "Ben" in text and "Carmen" in text


@pytest.mark.parametrize("name", LOOKING_BACK)
@run_async
async def test_looking_back_on_eight_seats_fits_a_phone(name, cut_off):
    async with scene(name, CROWDED, size=(45, 30), language="es") as person:
        async for _size, text in shots(person, cut_off, ((45, 30),)):
            assert "Seises" in text


@pytest.mark.parametrize("name", ["turn", "stand-in", "result", "replay", "watching"])
@run_async
async def test_the_columns_fill_a_phones_width_and_a_huge_screens_height(name):
    async with scene(name, STORY, size=(45, 30)) as person:
        felt = person.app.screen.felt

        def plan():
            return arrange(Seats(felt.view, Faces("french", False), ()), *felt.size)

        assert plan().columns.width >= 40 and plan().columns.height >= 10
        assert re.search(r"6 ?♦.+6 ?♥.+6 ?♠.+6 ?♣", person.text)
        await person.resize(220, 60)
        columns, seats = plan().columns, plan().seats
        assert columns.height >= 0.7 * felt.size.height
        assert columns.width + seats.width >= 0.7 * felt.size.width


@pytest.mark.parametrize("size", [(45, 30), (80, 24), (220, 60)])
@run_async
async def test_spanish_suits_are_named_and_only_chips_are_dots(size):
    async with scene("turn", STORY, size=size, deck="spanish") as person:
        view, text = person.app.screen.felt.view, person.text
        assert all(re.search(rf"7 {short_suit(suit)}", text) for suit in Suit) and "copas" in text
        assert text.count("●") == len(view.seats) + view.game.pot
        assert all(cell_len(char) == 1 and ord(char) < 0x2800 for char in text.replace("\n", ""))


@pytest.mark.parametrize(
    ("rules", "settings", "lead"),
    [
        (Rules(), {}, "6 ♦"),
        (Rules(), {"language": "es"}, "6 oro"),
        (PRESETS["cinquillo"], {}, "5 oro"),
        (PRESETS["cinquillo"], {"deck": "french", "language": "es"}, "5 ♦"),
    ],
)
@run_async
async def test_the_deck_follows_the_language_and_the_game_unless_it_is_set(rules, settings, lead):
    async with scene("deal", Story(rules), **settings) as person:
        assert lead in person.text and ("♦" in lead) == any(sign in person.text for sign in "♦♥♠♣")


@run_async
async def test_the_table_is_as_it_was_after_a_resize_to_40x12():
    async with scene("turn", STORY) as person:
        before, view = person.text, person.app.screen.felt.view
        await person.resize(40, 12)
        assert "Your turn" in person.text
        assert all(Faces("french", False).label(card) in person.text for card in view.hand)
        assert all(seat.name in person.text for seat in view.seats)
        await person.resize(80, 24)
        assert person.text == before
