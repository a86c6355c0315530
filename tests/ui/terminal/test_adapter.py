"""The contract with Textual: its private names do what the adapter assumes, and no other file uses any."""

import ast
import asyncio
import importlib
import inspect
import re
from functools import cache
from pathlib import Path

import pytest
import textual
from textual.drivers.headless_driver import HeadlessDriver
from textual.widgets import Static

import sixes_tui
from sixes_tui.ui.app.kit.themes import ROLES, Palette
from sixes_tui.ui.terminal import adapter
from sixes_tui.ui.terminal.adapter import AdaptedApp, binding_name
from tests.support.screens import run_async

SOURCE = Path(sixes_tui.__file__).parent


class Recorder(HeadlessDriver):
    is_headless = False

    def write(self, data):
        self._app.written.append(data)


class Probe(AdaptedApp):
    CSS = "Static { margin: 1 0 0 3; }"

    def __init__(self, script):
        super().__init__(driver_class=Recorder)
        self.script, self.written, self.paints, self.errors = script, [], [], []

    def compose(self):
        yield Static("one")

    def on_ready(self):
        self.running_script = asyncio.ensure_future(self.script(self))

    def encode_paint(self, strokes, size):
        self.paints.append(([(s.x, s.y, s.text.strip()) for s in strokes if s.text.strip()], size))
        return f"<paint {len(self.paints)}>"

    def crashed(self, error):
        self.errors.append(error)

    async def painted(self, word):
        while not self.paints or word not in str(self.paints[-1]):
            await asyncio.sleep(0.01)


@run_async
async def test_whole_and_partial_paints_reach_the_terminal_only_through_us():
    async def script(app):
        await app.painted("one")
        app.query_one(Static).update("two", layout=False)
        await app.painted("two")
        app.exit()

    app = Probe(script)
    await app.run_async(size=(20, 5))
    assert ([(3, 1, "one")], (20, 5)) in app.paints and app.paints[-1] == ([(3, 1, "two")], (20, 5))
    sent = "".join(app.written)
    assert len(re.findall(r"<paint \d+>", sent)) == len(app.paints) and not re.search("one|two", sent)


@pytest.mark.parametrize("where", ["handler", "timer", "worker"])
@run_async
async def test_a_crash_is_handed_to_us_and_textual_prints_nothing(where, capfd):
    async def fail():
        raise ValueError("secret")

    async def script(app):
        starts = {"handler": app.call_later, "timer": lambda call: app.set_timer(0.01, call)}
        starts.get(where, app.run_worker)(fail)

    app = Probe(script)
    await app.run_async(size=(20, 5))
    assert app.return_code == 1 and "secret" in repr(app.errors) and capfd.readouterr() == ("", "")


def test_characters_have_the_names_that_our_bindings_use():
    assert list(map(binding_name, "aG1 ?й")) == ["a", "G", "1", "space", "question_mark", "й"]


def test_every_palette_makes_a_theme_and_those_with_few_colours_keep_the_terminals_own():
    own = [name for name in ROLES if Palette(name).theme().ansi]
    assert own == ["sixteen", "sixteen-light", "plain"]


def is_private(name):
    return name.startswith("_") and not name.endswith("__") and name != "_"


@cache
def private_names(cls):
    """Those that a class of Textual or its bases define, as methods or as attributes."""
    theirs = [base for base in cls.__mro__ if base.__module__.startswith("textual.")]
    words = {name for base in theirs for name in vars(base)}
    for base in theirs:
        words |= stored_in(inspect.getfile(base))
    return set(filter(is_private, words))


@cache
def stored_in(path):
    return set(re.findall(r"\bself\.(_\w+)(?::[^=\n]+)? = ", Path(path).read_text(encoding="utf-8")))


def private_uses(source, namespace):
    """Private imports, private attributes of other objects, and private names that a subclass shares."""
    tree, found = ast.parse(source), set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                path = [*(getattr(node, "module", None) or "").split("."), *alias.name.split(".")]
                if {"textual", "rich"} & set(path[:2]) and ("drivers" in path or any(map(is_private, path))):
                    found.add(".".join(filter(None, path)))
        elif isinstance(node, ast.Attribute) and is_private(node.attr) and node.attr in all_private_names():
            if ast.unparse(node.value) not in ("self", "cls", "other", "os"):
                found.add(node.attr)
        elif isinstance(node, ast.ClassDef) and node.name in namespace:
            inherited = private_names(namespace[node.name])
            for part in ast.walk(node):
                name = getattr(part, "attr", None) or getattr(part, "name", None) or getattr(part, "id", "")
                if name in inherited or (
                    inherited
                    and name.startswith(("_on_", "_watch_", "_validate_"))
                    and isinstance(part, ast.FunctionDef)
                ):
                    found.add(name)
    return found


@cache
def all_private_names():
    return set().union(*map(private_names, (textual.app.App, textual.screen.Screen, textual.driver.Driver)))


def test_no_other_source_file_uses_a_private_name_of_textual():
    uses = {}
    for path in SOURCE.rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        if "app" in path.relative_to(SOURCE).parts or re.search(
            r"(?m)^\s*(from|import) (textual|rich)", source
        ):
            name = ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts).removesuffix(".__init__")
            uses[name] = private_uses(source, vars(importlib.import_module(name)))
    assert {"_display", "_handle_exception", "_fatal_error"} < uses.pop(adapter.__name__)
    assert {name: found for name, found in uses.items() if found} == {}


def test_that_search_finds_each_kind_of_use():
    source = (
        "import textual._wait\nfrom textual.drivers.linux_driver import LinuxDriver\n"
        "class Mine(Static):\n def _render(self): self._dirty_regions, self._mine, self.app._driver"
    )
    assert private_uses(source, {"Mine": type("Mine", (Static,), {})}) == {
        *("textual._wait", "textual.drivers.linux_driver.LinuxDriver", "_render", "_dirty_regions", "_driver")
    }
