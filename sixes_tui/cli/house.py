"""The house rules as flags."""

import argparse
from dataclasses import fields, replace

from sixes_tui.cli.context import UsageError
from sixes_tui.rules import PRESETS, BadRules, Rules
from sixes_tui.ui.language import _


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(_("house rules")).add_argument
    add("--rules", type=str.lower, choices=list(PRESETS), help=_("a preset, which the other flags change"))
    add("--players", type=int, metavar="N", help=_("3 to 8 seats (default 5)"))
    add("--chips", type=int, metavar="N", help=_("chips each, 1 to 999 (default 10)"))
    add("--cards", type=int, metavar="N", help=_("40, or 48 with the 8s and 9s"))
    add("--rounds", type=int, metavar="N", help=_("end after N rounds at the latest"))
    switches = {
        "--anticlockwise": _("play goes to the right"),
        "--sudden-death": _("end the moment that a player pays their last chip"),
        "--ante": _("each seat pays a chip before the deal"),
        "--pay-for-cards": _("losers also pay a chip for each card left"),
    }
    for flag, meaning in switches.items():
        add(flag, action="store_true", default=None, help=meaning)


def chosen_rules(args: argparse.Namespace, players: int | None = None) -> Rules:
    """The preset with the flags applied. `players` counts unless --players is given."""
    asked = {field.name: getattr(args, field.name, None) for field in fields(Rules)}
    if asked["players"] is None:
        asked["players"] = players
    changes = {name: value for name, value in asked.items() if value is not None}
    try:
        rules = replace(PRESETS[args.rules or "sixes"], **changes)
        if rules.target is not None and "chips" in changes:
            raise BadRules("points-chips")
    except BadRules as error:
        from sixes_tui.ui.words import bad_rules_text

        raise UsageError(bad_rules_text(error)) from error
    return rules
