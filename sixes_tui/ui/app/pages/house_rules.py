"""Choosing the rules and the table's options: for a game against bots, a new table, or in the lobby."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from textual.app import ComposeResult

from sixes_tui.rules import PRESETS, BadRules, Rules
from sixes_tui.table.api.views import Options
from sixes_tui.ui.app.kit.form import Action, Choice, Form, Number, Row, Text
from sixes_tui.ui.app.kit.page import Key, Page
from sixes_tui.ui.language import _
from sixes_tui.ui.words import bad_rules_text

MAX_PASSWORD = 200
USUAL_TARGET = 30


def on_or_off() -> dict[bool, str]:
    return {False: _("off"), True: _("on")}


def form_keys(enter: str) -> list[Key]:
    return [
        Key("down", _("choose"), "↑↓", 2),
        Key("right", _("change"), "←→", 1),
        *([Key("enter", enter)] if enter else []),
        Key("question_mark", _("help"), spare=3),
        Key("escape", _("back")),
    ]


class RulesForm(Page):
    """`people` says how many are seated already."""

    def __init__(self, rules: Rules, options: Options, people: Callable[[], int] = lambda: 1) -> None:
        super().__init__()
        self.rules, self.options, self._people = rules, options, people
        self.form = Form(self.rows, self.submit, help_lines=2)

    def rows(self, room: int) -> Sequence[Row]:
        raise NotImplementedError

    def submit(self) -> None:
        raise NotImplementedError

    def body(self) -> ComposeResult:
        yield self.form

    def seats_suffice(self, rules: Rules) -> bool:
        if rules.players < self._people():
            self.form.problem = _("{n} people are seated already.").format(n=self._people())
        return rules.players >= self._people()

    def _change(self, **changes: Any) -> None:
        try:
            self._adopt(replace(self.rules, **changes))
        except BadRules as error:
            self.form.problem = bad_rules_text(error)

    def _adopt(self, rules: Rules) -> None:
        if self.seats_suffice(rules):
            self.rules = rules

    def _rule(self, name: str) -> Callable[[Any], None]:
        return lambda value: self._change(**{name: value})

    def _option(self, name: str, value: Any) -> None:
        self.options = replace(self.options, **{name: value})

    def _play_for(self, points: bool) -> None:
        stakes = Rules(target=USUAL_TARGET if points else None)
        names = ("target", "chips", "sudden_death", "ante", "pay_for_cards")
        self._change(**{name: getattr(stakes, name) for name in names})

    def rule_rows(self) -> list[Row]:
        rules, rule = self.rules, self._rule
        presets = {PRESETS["sixes"]: _("Sixes"), PRESETS["cinquillo"]: "Cinquillo"}
        presets.setdefault(rules, _("house rules"))
        return [
            Choice(
                _("Game"),
                rules,
                presets,
                self._adopt,
                _("Cinquillo opens with the fives, and is played for points."),
            ),
            Number(
                _("Seats"),
                rules.players,
                range(3, 9),
                rule("players"),
                _("From 3 to 8. Bots take the seats that people do not."),
            ),
            Choice(
                _("Play for"),
                rules.target is not None,
                {False: _("chips"), True: _("points")},
                self._play_for,
                _("With chips, a pass costs one. With points, each card left costs one."),
            ),
            *self._stake_rows(),
            Choice(
                _("Cards"),
                rules.cards,
                {40: "40", 48: "48"},
                rule("cards"),
                _("48 adds the 8s and 9s, and divides evenly among 3, 4, 6 or 8."),
            ),
            Choice(_("Columns open with"), rules.opener, {6: _("sixes"), 5: _("fives")}, rule("opener")),
            Choice(
                _("Turns go"),
                rules.anticlockwise,
                {False: _("clockwise"), True: _("anticlockwise")},
                rule("anticlockwise"),
                _("Anticlockwise is usual in Spain."),
            ),
            Number(
                _("Rounds at most"),
                rules.rounds or 0,
                range(10_000),
                lambda n: self._change(rounds=n or None),
                _("Type a number for a shorter game."),
                _("no limit"),
            ),
        ]

    def _stake_rows(self) -> list[Row]:
        rules, rule = self.rules, self._rule
        if rules.target is not None:
            return [Number(_("Points to win"), rules.target, range(1, 1000), rule("target"))]
        return [
            Number(
                _("Chips each"),
                rules.chips,
                range(1, 1000),
                rule("chips"),
                _("10 to 15 is usual. Fewer make a shorter game."),
            ),
            Choice(
                _("Ante"), rules.ante, on_or_off(), rule("ante"), _("Everyone pays a chip before each deal.")
            ),
            Choice(
                _("Pay for cards"),
                rules.pay_for_cards,
                on_or_off(),
                rule("pay_for_cards"),
                _("Losers pay the winner a chip for each card left."),
            ),
            Choice(
                _("Sudden death"),
                rules.sudden_death,
                on_or_off(),
                rule("sudden_death"),
                _("The game ends the moment someone pays their last chip."),
            ),
        ]

    def bot_rows(self) -> list[Row]:
        levels = {"easy": _("easy"), "normal": _("normal"), "hard": _("hard")}
        return [
            Choice(
                _("Bots"),
                self.options.bots,
                levels,
                partial(self._option, "bots"),
                _("Easy plays at random. Hard plays to win the whole game."),
            ),
            Choice(
                _("Hints"),
                self.options.hints,
                on_or_off(),
                partial(self._option, "hints"),
                _("The h key suggests a card, and says why."),
            ),
        ]

    def clock_rows(self) -> list[Row]:
        clock, grace = self.options.turn_clock, self.options.grace
        clocks = {n: f"{n} s" if n else _("off") for n in sorted({0, 15, 30, 45, 60, 120, 300, clock})}
        graces = {n: f"{n} s" for n in sorted({15, 30, 60, 120, 300, grace})}
        return [
            Choice(
                _("Turn clock"),
                clock,
                clocks,
                partial(self._option, "turn_clock"),
                _("When it runs out, a card is played for you."),
            ),
            Choice(
                _("Wait for the lost"),
                grace,
                graces,
                partial(self._option, "grace"),
                _("How long the table waits for a player whose connection is lost."),
            ),
        ]


class EditRules(RulesForm):
    def __init__(
        self,
        rules: Rules,
        options: Options,
        people: Callable[[], int],
        apply: Callable[[Rules, Options], object],
    ) -> None:
        super().__init__(rules, options, people)
        self._apply = apply

    def heading(self) -> str:
        return _("change rules")

    def keys(self) -> Sequence[Key]:
        return form_keys(_("apply"))

    def rows(self, room: int) -> Sequence[Row]:
        apply = Action(_("Use these rules"), self.submit)
        return [apply, Text(), *self.rule_rows(), Text(), *self.bot_rows(), *self.clock_rows()]

    def submit(self) -> None:
        if self.seats_suffice(self.rules):
            self._apply(self.rules, self.options)
            self.close()
