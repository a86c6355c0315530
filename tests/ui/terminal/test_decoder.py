"""Every form in which a terminal sends a key, text or an answer, whole and split."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sixes_tui.ui.terminal.decoder import MAX_KEPT, Decoder
from sixes_tui.ui.terminal.inputs import Burst, CursorAt, KeyPress, Model, PaintsAtOnce, Pasted, Pointer
from sixes_tui.ui.terminal.layouts import Keyboard, on_latin_keyboard
from sixes_tui.ui.terminal.messages import as_message

KEYS = {
    "up": ["\x1b[A", "\x1bOA", "\x1b[1;129A", "\x1b[1;65:2A", "\x1b[57419u", "\x9bA"],
    "home": ["\x1b[H", "\x1bOH", "\x1b[1~", "\x1b[7~", "\x1b[57423;129u"],
    "delete": ["\x1b[3~", "\x1b[3;129~", "\x1b[57426u"],
    "f1": ["\x1bOP", "\x1b[P", "\x1b[11~", "\x1b[[A"],
    "ctrl+left": ["\x1b[1;5D", "\x1bO5D", "\x1bOd", "\x1b[1;133D"],
    "shift+home": ["\x1b[1;2H", "\x1b[7$"],
    "shift+tab": ["\x1b[Z", "\x1b[9;2u", "\x1b[27;2;9~"],
    "enter": ["\r", "\n", "\r\n", "\x1b[13u", "\x1b[13;129u", "\x1b[57414u", "\x1bOM"],
    "escape": ["\x1b", "\x1b[27u", "\x1b[27;65u"],
    "backspace": ["\x7f", "\x08", "\x1b[127u", "\x1b[127;2u"],
    "alt+backspace": ["\x1b\x7f", "\x1b[127;3u"],
    "ctrl+c": [
        *(
            "\x03",
            "\x1b[99;5u",
            "\x1b[99;69u",
            "\x1b[99;133u",
            "\x1b[99;5;99u",
            "\x1b[27;5;99~",
            "\x1b[27;5;67~",
        ),
        *("\x1b[1089;5u", "\x1b[1089::99;5u", "\x1b[27;5;1089~", "\x1b[968;5u", "\x1b[4330::99;5u"),
        "\x1b[99::105;5u",  # Dvorak
    ],
    "1": [
        *("1", "\x1b[49u", "\x1b[49;;49u", "\x1b[57400;129u", "\x1b[57400;129;49u", "\x1bOq"),
        *("\x1b[38;2;49u", "\x1b[38:49;2u", "\x1b[27;2;49~"),  # AZERTY
    ],
    "alt+1": ["\x1b1", "\x1b[49;3u", "\x1b[49;3;49u", "\x1b[27;3;49~"],
    "Q": ["Q", "\x1b[113;2u", "\x1b[113;65u", "\x1b[113;65;81u", "\x1b[113:81;2u", "\x1b[27;2;81~"],
    "?": ["?", "\x1b[47:63;2u", "\x1b[47;2;63u", "\x1b[27;2;63~", "\x1b[63;2u"],
    "@": ["\x1b[50;7;64u", "\x1b[113;3;64u", "\x1b[50;;64u"],  # AltGr
    "é": ["é", "\x1b[101;;233u", "\x1b[0;;233u", b"\xe9"],  # after a dead key, or in Latin-1
    "й": ["й", "\x1b[1081u", "\x1b[1081::113;;1081u"],
    " ": [" ", "\x1b[32u", "\x1b[32;2u", "\x1b[27;2;32~"],
}
OTHERS = {
    "\x1b[0;;20320:22909u": Pasted("你好"),
    "\x1b[200~1\r\x1b[A2\x1b[201~": Pasted("1\r\x1b[A2"),
    "\x1b[<0;5;7M": Pointer(0, 4, 6),
    "\x1b[<0;5;7m": Pointer(0, 4, 6, released=True),
    "\x1b[M 11": Pointer(0, 16, 16),
    b"\x1b[M#\x9b1": Pointer(0, 122, 16, released=True),
    "\x1b[12;1R": CursorAt(12, 1),
    "\x1b[>83;40900;0c": Model(83, 40900),
    "\x1b[?2026;2$y": PaintsAtOnce(),
}
UNREAD = [
    *(
        "\x1b[?62;1;2;4;6;9;15;18;21;22;28;29;31;32;42;52c",
        "\x1b[?1u",
        "\x1b[0n",
        "\x1b[?2048;1$y",
        "\x1b[4;1$y",
    ),
    *(
        "\x1b[8;24;80t",
        "\x1b[48;24;80;480;640t",
        "\x1b[?997;1n",
        "\x1b[I",
        "\x1b[O",
        "\x1b[201~",
        "\x1b[>4;2m",
    ),
    *(
        "\x1b]11;rgb:1111/2222/3333\x07",
        "\x1b]10;rgb:1/2/3\x1b\\",
        "\x1b]l1 2\r\x1b\\",
        "\x1bP>|XTerm(379)\x1b\\",
    ),
    *("\x1bP1$r0m\x1b\\", "\x1b_Gi=1;OK\x1b\\", "\x1b^1\x1b\\", "\x1bX1\x1b\\"),
    *(b"\x9b?1;2c", b"\x9d11;1\x9c", b"\x901$r\x9c", "\x1b[32;5;7M", "\x1b[<0;-1;5M", "\x1b[<128;1;1M"),
    *("\x1b[49;1:3u", "\x1b[13;1:3u", "\x1b[1;1:3A", "\x1b[57441;2u", "\x1b[57358u", "\x1b[49;2u", "\x1b[E"),
    *(
        "\x1b[99999999999u",
        "\x1b[1114112u",
        "\x1b[55296u",
        "\x1b[49;1;2;3u",
        "\x1b[49;2;49;1;0;1_",
        "\x1b[15~",
    ),
    *("\x1b[[B", "\x1bOR", "\x1b[1;\r", "\x1b[1", "\x1b]11;1", "\x00"),
]


def raw(sent):
    return sent.encode() if isinstance(sent, str) else sent


def decode(*parts, gap=0.001):
    """What is received from `parts` with `gap` seconds after each, and then a long silence."""
    decoder, received = Decoder(), []
    for at, part in enumerate(parts):
        received += decoder.feed(raw(part), at * gap) + decoder.silence((at + 1) * gap)
    return received + decoder.silence(len(parts) * gap + 10)


def bytewise(sent):
    return [bytes([byte]) for byte in raw(sent)]


@pytest.mark.parametrize("key", KEYS)
def test_each_form_of_a_key_is_that_key(key):
    for sent in KEYS[key]:
        assert decode(sent) == decode(*bytewise(sent)) == [KeyPress(key)], sent


def test_pastes_the_mouse_and_answers_are_read():
    for sent, meaning in OTHERS.items():
        assert decode(sent) == decode(*bytewise(sent)) == [meaning], sent


def test_what_is_not_understood_is_dropped_whole_and_the_next_key_works():
    for sent in UNREAD:
        assert decode(sent) == decode(*bytewise(sent)) == [], sent
        assert decode(sent, "1", gap=3) == [KeyPress("1")], sent
        assert decode(sent, "\x03") == [KeyPress("ctrl+c")], sent


@pytest.mark.parametrize("gap", [0.15, 1.5])
def test_no_split_on_a_slow_link_makes_a_key_of_a_sequence(gap):
    for sent in map(raw, UNREAD):
        for at in range(1, len(sent)):
            assert set(decode(sent[:at], sent[at:], gap=gap)) <= {KeyPress("escape")}, (sent, at)
    assert decode(*bytewise("\x1b[?1;2c"), gap=gap) == [KeyPress("escape")]


def test_a_key_after_escape_is_still_that_key():
    assert decode("\x1b", "1", "\x1b", "O", gap=0.2) == list(map(KeyPress, ["escape", "1", "escape", "O"]))
    assert decode("\x1b", "Pedro", gap=0.2) == [KeyPress("escape"), Burst("Pedro")]
    assert decode("\x1b(0") == []
    assert decode("\x1b\x1b") == [KeyPress("escape")] * 2


def test_text_faster_than_fingers_is_a_burst():
    assert decode("one\r\ntwo\n") == decode(*"one\r\ntwo\n") == [Burst("one\rtwo\r")]
    assert decode("42") == [Burst("42")] and decode("111") == [Burst("111")]
    assert decode("x" * 4096, "1", gap=0.1) == [Burst("x" * 4096 + "1")]
    assert decode("one\r", "1\r", gap=0.1) == [Burst("one\r1\r")]
    for typed in (["qy"], ["jjjj"], list("one 1")):
        assert decode(*typed, gap=0.03) == list(map(KeyPress, "".join(typed)))


def test_a_paste_or_sequence_without_an_end_takes_bounded_memory_and_ends():
    flood = ["1" * 4096] * 20
    assert decode("\x1b[200~", *flood) == [Pasted("1" * MAX_KEPT)]
    assert decode("\x1b[200~ab", "\x03") == [Pasted("ab"), KeyPress("ctrl+c")]
    assert decode("\x1b[", *flood, "u", "q") == decode("\x1b]", *flood, "\x07q") == [KeyPress("q")]


@given(st.lists(st.binary(max_size=8) | st.text("\x1b[O]<>?;:$0123456789~uMmR\\", max_size=12).map(raw)))
def test_any_bytes_make_messages_and_leave_the_keyboard_working(parts):
    received = decode(*parts, "q", gap=3)
    assert received[-1] == KeyPress("q") and all(map(as_message, received))


@pytest.mark.parametrize(
    ("typed", "latin"),
    [
        ("йЙрь", "qQhm"),
        ("іў", "so"),
        ("ηΗτσς", "hHtsw"),
        ("יא", "ht"),
        ("ضا؟", "qh?"),
        ("ㅂㅗ", "qh"),
        ("ｑ１٢", "q12"),
    ],
)
def test_other_layouts_stand_for_the_latin_key_in_the_same_place(typed, latin):
    assert "".join(map(on_latin_keyboard, typed)) == latin


def test_the_sign_on_a_greek_or_hebrew_q_key_is_q_only_on_that_layout():
    assert "".join(map(Keyboard({}).latin, ";η;/י/a;")) == ";hq/hqa;"
    assert Keyboard({"LANG": "el_GR.UTF-8"}).latin(";") == "q"


def test_signs_that_only_look_like_digits_are_no_digits():
    assert "".join(map(on_latin_keyboard, "²½①ñİß")) == "²½①ñİß"
