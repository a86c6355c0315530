"""Every message in the program has its Spanish, and the catalogues mean what gettext takes them to mean."""

import ast
import gettext
import shutil
import string
import subprocess
from pathlib import Path

import pytest

import sixes_tui
from sixes_tui.rules import BAD_RULES
from sixes_tui.ui.language import LOCALE, _, locale_language, ngettext, read_po, set_language, translate

CATALOGUES = sorted((LOCALE / "es").glob("*.po"))


@pytest.fixture(autouse=True)
def english_afterwards():
    yield
    set_language("en")


def translation_calls(source):
    for node in ast.walk(ast.parse(source)):
        name = isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", None))
        if name in ("_", "N_", "ngettext"):
            yield name, node.args[: 2 if name == "ngettext" else 1]


def sources():
    return {path: path.read_text(encoding="utf-8") for path in Path(sixes_tui.__file__).parent.rglob("*.py")}


def messages(texts):
    """Each message as a tuple: its text, and its plural if it has one."""
    return {
        tuple(argument.value for argument in arguments)
        for text in texts
        for _name, arguments in translation_calls(text)
        if all(isinstance(argument, ast.Constant) for argument in arguments)
    }


def all_messages():
    return messages(sources().values()) | {(reason,) for reason in BAD_RULES.values()}


def entries(paths):
    for path in paths:
        for entry in read_po(path):
            if "msgid_plural" in entry:
                yield (
                    (entry["msgid"], entry["msgid_plural"]),
                    (entry.get("msgstr[0]"), entry.get("msgstr[1]")),
                )
            else:
                yield (entry["msgid"],), (entry.get("msgstr"),)


def placeholders(text):
    return {(name, spec) for _text, name, spec, _how in string.Formatter().parse(text) if name is not None}


def faults(wanted, paths):
    spanish = dict(entries(paths))
    found = []
    for message in sorted(wanted):
        if not all(spanish.get(message, [None])):
            found.append(f"no Spanish: {message}")
        elif list(map(placeholders, message)) != list(map(placeholders, spanish[message])):
            found.append(f"other placeholders: {message}")
    return found


def test_every_message_has_its_spanish_with_the_same_placeholders():
    wanted = all_messages()
    assert len(wanted) > 300
    assert faults(wanted, CATALOGUES) == []


def test_the_ssh_door_says_everything_in_spanish_too():
    said = messages(text for path, text in sources().items() if path.parent.name == "ssh")
    assert len(said) > 15
    for (english,) in said:
        spanish = translate(english, "es")
        assert spanish.strip() and spanish != english and placeholders(spanish) == placeholders(english)
    assert _("Wrong password.") == "Wrong password."


def test_the_check_notices_each_kind_of_gap(tmp_path):
    catalogue = tmp_path / "test.po"
    catalogue.write_text(
        'msgid "good {a}"\nmsgstr "bien {a}"\n\nmsgid "empty"\nmsgstr ""\n\n'
        'msgid "hi {a}"\nmsgstr "hola {b}"\n\n'
        'msgid "cat"\nmsgid_plural "cats"\nmsgstr[0] "gato"\n'
    )
    source = '_("good {a}"); N_("empty"); _("hi {a}"); language._("absent"); ngettext("cat", "cats", n)'
    assert faults(messages([source]), [catalogue]) == [
        "no Spanish: ('absent',)",
        "no Spanish: ('cat', 'cats')",
        "no Spanish: ('empty',)",
        "other placeholders: ('hi {a}',)",
    ]


def test_no_message_is_built_before_it_is_looked_up():
    built = [
        f"{path.name}:{argument.lineno}"
        for path, text in sources().items()
        for _name, arguments in translation_calls(text)
        for argument in arguments
        if isinstance(argument, ast.JoinedStr | ast.BinOp)
        or (isinstance(argument, ast.Call) and getattr(argument.func, "attr", "") == "format")
    ]
    assert built == []


def test_no_translation_is_left_over_or_at_odds_with_another():
    wanted, seen = all_messages(), {}
    assert [message for message, _spanish in entries(CATALOGUES) if message not in wanted] == []
    assert [message for message, text in entries(CATALOGUES) if seen.setdefault(message, text) != text] == []


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="GNU gettext is not installed")
@pytest.mark.parametrize("path", CATALOGUES, ids=lambda path: path.name)
def test_gnu_gettext_reads_a_catalogue_as_we_do(path, tmp_path):
    subprocess.run(["msgfmt", "--check", "-o", tmp_path / "out.mo", path], check=True, capture_output=True)
    with (tmp_path / "out.mo").open("rb") as file:
        gnu = gettext.GNUTranslations(file)
    for message, spanish in entries([path]):
        theirs = [gnu.ngettext(*message, n) for n in (1, 2)] if message[1:] else [gnu.gettext(*message)]
        assert tuple(theirs) == spanish


def test_the_language_can_change_while_running():
    set_language("es")
    assert (_("Your turn."), _("not in any catalogue")) == ("Te toca.", "not in any catalogue")
    assert [ngettext("{n} chip", "{n} chips", n) for n in (0, 1, 2)] == [
        "{n} fichas",
        "{n} ficha",
        "{n} fichas",
    ]
    set_language("en")
    assert (_("Your turn."), ngettext("{n} chip", "{n} chips", 1)) == ("Your turn.", "{n} chip")


@pytest.mark.parametrize(
    ("environ", "language"),
    [
        ({"LANG": "es_ES.UTF-8"}, "es"),
        ({"LANG": "es"}, "es"),
        ({"LANG": "es_MX@euro"}, "es"),
        ({"LANG": "et_EE.UTF-8"}, "en"),
        ({"LANG": "en_GB.UTF-8", "LC_MESSAGES": "es_AR"}, "es"),
        ({"LANG": "es_ES.UTF-8", "LANGUAGE": "es", "LC_ALL": "C"}, "en"),
        ({"LANG": "ca_ES.UTF-8", "LANGUAGE": "ca:es:en"}, "es"),
        ({}, "en"),
    ],
)
def test_the_locale_chooses_the_language(environ, language):
    assert locale_language(environ) == language
