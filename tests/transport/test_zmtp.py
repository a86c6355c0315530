import pytest
from hypothesis import given
from hypothesis import strategies as st

from net.transport.errors import Broken
from net.transport.zmtp import OPENING, Reader, pack


@given(st.lists(st.binary(max_size=5) | st.binary(min_size=250, max_size=300)), st.integers(1, 400))
def test_messages_survive_any_cutting_of_the_stream(messages, step):
    stream, reader = OPENING + b"".join(map(pack, messages)), Reader(300)
    pieces = [stream[at : at + step] for at in range(0, len(stream), step)]
    assert [message for piece in pieces for message in reader.feed(piece)] == messages


@pytest.mark.parametrize(
    "stream",
    [
        b"G",
        b"\xff" + bytes(9),
        OPENING[:10] + b"\x01",
        OPENING[:12] + b"CURVE",
        OPENING[:64] + pack(b"too early"),
        OPENING[:64] + pack(b"\x05ERROR", 0x04),
        OPENING[:64] + b"\x06" + (513).to_bytes(8, "big"),
        OPENING + b"\x01",
        OPENING + b"\x04",
        OPENING + b"\x02" + (301).to_bytes(8, "big"),
    ],
)
def test_a_stream_is_refused_as_soon_as_it_goes_wrong(stream):
    with pytest.raises(Broken):
        list(Reader(300).feed(stream))
