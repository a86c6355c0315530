"""A ROUTER's side of ZeroMQ's framing (ZMTP 3.0, no security mechanism), for messages of one frame.

libzmq's own ROUTER stores every frame of a message until the last one comes, however many there are, and
cannot hang up on a peer. Reading the frames from a STREAM socket lets us refuse a stranger at its first wrong
byte."""

from collections.abc import Iterator

from net.transport.errors import Broken

_LONG, _COMMAND = 0x02, 0x04
_GREETING_SIZE = 64
_MECHANISM = b"NULL".ljust(20, b"\0")
_READY = b"\x05READY"
_MAX_READY = 512


def pack(body: bytes, flags: int = 0) -> bytes:
    if len(body) < 256:
        return bytes((flags, len(body))) + body
    return bytes((flags | _LONG,)) + len(body).to_bytes(8, "big") + body


OPENING = (b"\xff" + bytes(8) + b"\x7f\x03\x00" + _MECHANISM).ljust(_GREETING_SIZE, b"\0") + pack(
    _READY + b"\x0bSocket-Type\0\0\0\x06ROUTER", _COMMAND
)


class Reader:
    """Turns the bytes of one connection into messages of at most `limit` bytes."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._buffer = bytearray()
        self._greeted = False
        self._ready = False

    def feed(self, data: bytes) -> Iterator[bytes]:
        self._buffer += data
        if not self._greeted and not self._read_greeting():
            return
        while (body := self._read_frame()) is not None:
            if self._ready:
                yield body
            elif body.startswith(_READY):
                self._ready = True
            else:
                raise Broken("no READY command")

    def _read_greeting(self) -> bool:
        seen = bytes(self._buffer[:_GREETING_SIZE])
        if not (
            b"\xff".startswith(seen[:1])
            and b"\x7f".startswith(seen[9:10])
            and seen[10:11] not in (b"\0", b"\1", b"\2")
            and _MECHANISM.startswith(seen[12:32])
        ):
            raise Broken("not a ZMTP 3 greeting")
        if len(seen) == _GREETING_SIZE:
            del self._buffer[:_GREETING_SIZE]
            self._greeted = True
        return self._greeted

    def _read_frame(self) -> bytes | None:
        if not self._buffer:
            return None
        flags = self._buffer[0]
        if flags & ~_LONG != (0 if self._ready else _COMMAND):
            raise Broken("a message of several frames, or a command out of place")
        start = 9 if flags & _LONG else 2
        if len(self._buffer) < start:
            return None
        size = int.from_bytes(self._buffer[1:start], "big")
        if size > (self.limit if self._ready else _MAX_READY):
            raise Broken(f"a frame of {size} bytes")
        if len(self._buffer) < start + size:
            return None
        body = bytes(self._buffer[start : start + size])
        del self._buffer[: start + size]
        return body
