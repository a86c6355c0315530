"""Every screen as text, at 80x24 and at 140x45. SIXES_UPDATE_SNAPSHOTS=1 writes them anew."""

import os
import re
from pathlib import Path

import pytest
from rich.cells import cell_len

from sixes_tui.rules import PRESETS, Rules
from sixes_tui.ui.app.kit.canvas import Canvas
from sixes_tui.ui.app.kit.faces import Faces
from sixes_tui.ui.app.kit.text import width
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


async def shots(person, cut_off):
    for size in SIZES:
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
