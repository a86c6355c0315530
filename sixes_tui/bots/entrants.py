"""Turns the names given to the arena into bots: a level, or someone's own class as `module:Class`."""

import importlib
import os
import random
import sys

from sixes_tui.bots.levels import LEVELS, make_bot
from sixes_tui.bots.offline_game import BotFailed, describe_error
from sixes_tui.bots.view import Bot


def make_entrant(name: str, rng: random.Random) -> Bot:
    if name in LEVELS:
        return make_bot(name, rng)
    module, _, attribute = name.partition(":")
    if not module or not attribute:
        raise BotFailed(f"there is no bot {name!r}; write {', '.join(LEVELS)} or module:Class")
    # An installed command, unlike `python`, does not look in the current folder.
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        found = getattr(importlib.import_module(module.removesuffix(".py")), attribute, None)
        bot: Bot | None = found() if found else None
    except (Exception, SystemExit) as error:
        raise BotFailed(f"{name} could not be loaded: {describe_error(error)}") from error
    if bot is None:
        raise BotFailed(f"the module {module} has no class {attribute}")
    if not callable(getattr(bot, "choose", None)):
        raise BotFailed(f"{name} has no method choose(view)")
    return bot
