"""The one port on which a peer listens, and the connections that it has accepted."""

import errno
from dataclasses import dataclass, field

import zmq

from net.transport import zmtp
from net.transport.address import join_address
from net.transport.errors import CannotBind, PortInUse
from net.transport.handshake import MAX_GREETING
from net.transport.limits import source_of
from net.transport.link import QUEUED_FRAMES

UNREAD_MS = 10_000
"""The system ends a connection whose data stays unread for this long, which libzmq would wait on for ever."""

_BACKLOG = 512


@dataclass(eq=False)
class Caller:
    """An accepted connection."""

    listener: "Listener"
    name: bytes
    host: str
    reader: zmtp.Reader = field(default_factory=lambda: zmtp.Reader(MAX_GREETING))

    @property
    def source(self) -> str:
        return source_of(self.host)

    def offer(self, frame: bytes) -> bool:
        return self.listener.write(self.name, zmtp.pack(frame))

    def close(self) -> None:
        self.listener.hang_up(self)


class Listener:
    """Listens on `host`, or on every interface if that is None."""

    def __init__(self, context: "zmq.Context[zmq.Socket[bytes]]", host: str | None, port: int) -> None:
        where = join_address(host or "*", port)
        if not 0 <= port < 2**16:
            raise CannotBind(f"{where}: no such port")
        # IPv6 on all interfaces takes IPv4 too. Where the system has none, IPv4 alone has to do.
        for ipv6 in (True, False) if host is None else (":" in host,):
            self.socket = context.socket(zmq.STREAM)
            self.socket.ipv6 = self.ipv6 = ipv6
            self.socket.sndhwm = self.socket.rcvhwm = QUEUED_FRAMES
            self.socket.backlog = _BACKLOG
            self.socket.tcp_maxrt = UNREAD_MS
            try:
                self.socket.bind(f"tcp://{where}")
                break
            except zmq.ZMQError as error:
                self.socket.close(0)
                if error.errno in (errno.EADDRINUSE, zmq.EADDRINUSE):
                    raise PortInUse(port) from None
                reason = zmq.strerror(error.errno or 0)
        else:
            raise CannotBind(f"{where}: {reason}")
        self.port = int(self.socket.get_string(zmq.LAST_ENDPOINT).rpartition(":")[2])
        self._callers: dict[bytes, Caller] = {}
        self._closing: set[bytes] = set()

    def read(self) -> tuple[Caller | None, bytes] | None:
        """The next bytes and who sent them, if any wait. A connection begins and ends with empty ones."""
        try:
            envelope = self.socket.recv(zmq.NOBLOCK, copy=False)
        except zmq.Again:
            return None
        name, data = envelope.bytes, self.socket.recv()
        if data or name in self._callers or name in self._closing:
            return self._callers.get(name), data
        # The end of a connection that we closed ourselves looks the same, but cannot be written to.
        if not self.write(name, zmtp.OPENING):
            return None, b""
        try:
            host = str(envelope.get("Peer-Address"))
        except zmq.ZMQError:
            host = ""
        self._callers[name] = Caller(self, name, host)
        return self._callers[name], b""

    def write(self, name: bytes, data: bytes) -> bool:
        return self._write(name, data) is None

    def hang_up(self, caller: Caller) -> None:
        del self._callers[caller.name]
        self._close(caller.name)

    def tend(self) -> None:
        for name in list(self._closing):
            self._close(name)

    def _close(self, name: bytes) -> None:
        # An empty message closes a connection, but like any other it needs room in the queue.
        if isinstance(self._write(name, b""), zmq.Again):
            self._closing.add(name)
        else:
            self._closing.discard(name)

    def _write(self, name: bytes, data: bytes) -> zmq.ZMQError | None:
        try:
            self.socket.send(name, zmq.SNDMORE | zmq.NOBLOCK)
            self.socket.send(data, zmq.NOBLOCK)
        except zmq.ZMQError as error:
            return error
        return None
