"""Prints, as JSON, the public names of whichever Sixes is on the path, and the arguments that they take.

With no input these are the names in each `__all__`. Given such JSON on standard input, it looks those up.
"""

import dataclasses
import enum
import importlib
import inspect
import json
import pkgutil
import sys


def listed():
    yield "net.session.game:Game"
    for top in ("net", "sixes_tui"):
        found = pkgutil.walk_packages(importlib.import_module(top).__path__, f"{top}.")
        for module in [top, *(each.name for each in found)]:
            for name in getattr(importlib.import_module(module), "__all__", ()):
                yield f"{module}:{name}"


def members(path):
    """A class's public methods, properties and values, as far as Sixes defines them."""
    found = pkgutil.resolve_name(path)
    if not inspect.isclass(found):
        return []
    ours = [base for base in found.__mro__ if base.__module__.startswith(("net.", "sixes_tui."))]
    names = {name for base in ours for name in vars(base) if not name.startswith("_")}
    if issubclass(found, enum.Enum):
        names |= set(found.__members__)
    if dataclasses.is_dataclass(found):  # The class's own arguments cover these.
        names -= {field.name for field in dataclasses.fields(found)}
    return [f"{path}.{name}" for name in sorted(names)]


def describe(path):
    """None if it is missing, else each argument's name, kind, and whether it may be left out."""
    try:
        found = pkgutil.resolve_name(path)
    except (ImportError, AttributeError):
        return None
    try:
        arguments = inspect.signature(found).parameters.values()
    except (TypeError, ValueError):
        return []
    return [(a.name, a.kind.name, a.default is not a.empty or "VAR" in a.kind.name) for a in arguments]


if __name__ == "__main__":
    given = sys.stdin.read()
    paths = json.loads(given) if given else [each for path in listed() for each in (path, *members(path))]
    print(json.dumps({path: describe(path) for path in paths}))
