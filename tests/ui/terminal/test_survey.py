"""What is concluded about a terminal, from the environment and from its answers."""

import pytest
from rich.color import ColorSystem

from sixes_tui.ui.terminal.inputs import CursorAt, Model
from sixes_tui.ui.terminal.survey import Survey, colour_system

SIXTEEN, MANY, ALL = ColorSystem.STANDARD, ColorSystem.EIGHT_BIT, ColorSystem.TRUECOLOR


@pytest.mark.parametrize(
    ("environ", "colours"),
    [
        ({"TERM": "xterm-256color"}, ALL),
        ({"TERM": "xterm-256color", "COLORTERM": ""}, MANY),
        ({"TERM": "alacritty", "COLORTERM": ""}, MANY),
        ({"TERM": "xterm", "COLORTERM": ""}, SIXTEEN),
        ({"TERM": "screen"}, SIXTEEN),
        ({"TERM": "screen.xterm-256color"}, MANY),
        ({"TERM": "xterm-256color", "STY": "7.pts-1"}, MANY),
        ({"TERM": "tmux-256color"}, MANY),
        ({"TERM": "linux"}, SIXTEEN),
        ({"TERM": "xterm-256color", "TERM_PROGRAM": "Apple_Terminal"}, MANY),
    ],
)
def test_an_inherited_colorterm_is_believed_only_where_it_can_be_true(environ, colours):
    assert colour_system({"COLORTERM": "truecolor"} | environ) is colours


@pytest.mark.parametrize(
    ("model", "colours"),
    [(Model(83, 40900), MANY), (Model(84, 0), MANY), (Model(1, 10), MANY), (Model(1, 4000), ALL)],
    ids=["screen", "tmux", "mosh", "kitty"],
)
def test_a_multiplexer_that_left_no_mark_is_known_by_its_answer(model, colours, monkeypatch):
    monkeypatch.setenv("TERM", "xterm-256color")
    survey = Survey(ALL, ascii=False)
    assert survey.learn(model) == (colours is not ALL) and survey.colours is colours


@pytest.mark.parametrize(
    ("answers", "wide"),
    [
        ([(2, 5)], False),
        ([(2, 9)], True),
        ([(2, 6)], True),
        ([(1, 6), (2, 70)], False),
        ([(2, 5), (2, 9)], False),
    ],
    ids=["narrow", "wide", "one is wide", "strays", "asked once"],
)
def test_wide_symbols_show_in_where_the_cursor_ends_up(answers, wide):
    survey = Survey(MANY, ascii=False)
    changes = [survey.learn(CursorAt(*answer)) for answer in answers]
    assert any(changes) == survey.wide_symbols == wide
