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

QUEUED_CHUNKS = 8
"""Reads of 8 kB that libzmq holds for one connection. The rest waits in the system's buffer."""

DRAINED_CHUNKS = 128
"""Reads after which a connection that we have hung up on is closed even if it is still sending."""

_BACKLOG = 512


@dataclass
class _Leaving:
    last_read: int
    reads: int = 0


@dataclass(eq=False)
class Caller:
    """An accepted connection."""

    listener: "Listener"
    name: bytes
    host: str
    gone: bool = False
    """libzmq does not announce the end of a connection whose queue is full, so a failed write has to."""
    reader: zmtp.Reader = field(default_factory=lambda: zmtp.Reader(MAX_GREETING))

    @property
    def source(self) -> str:
        return source_of(self.host)

    def offer(self, frame: bytes) -> bool:
        error = self.listener.write(self.name, zmtp.pack(frame))
        self.gone = error is not None and not isinstance(error, zmq.Again)
        return error is None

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
            self.socket.sndhwm, self.socket.rcvhwm = QUEUED_FRAMES, QUEUED_CHUNKS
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
        self._leaving: dict[bytes, _Leaving] = {}
        self._reads = 0

    def read(self) -> tuple[Caller | None, bytes] | None:
        """The next bytes and who sent them, if any wait. A connection begins and ends with empty ones."""
        try:
            envelope = self.socket.recv(zmq.NOBLOCK, copy=False)
        except zmq.Again:
            return None
        name, data = envelope.bytes, self.socket.recv()
        self._reads += 1
        if leaving := self._leaving.get(name):
            leaving.last_read = self._reads
            leaving.reads += 1
            if leaving.reads >= DRAINED_CHUNKS:
                self._close(name)
            return None, b""
        if data or name in self._callers:
            return self._callers.get(name), data
        # The end of a connection that we closed ourselves looks the same, but cannot be written to.
        if self.write(name, zmtp.OPENING) is not None:
            return None, b""
        try:
            host = str(envelope.get("Peer-Address"))
        except zmq.ZMQError:
            host = ""
        self._callers[name] = Caller(self, name, host)
        return self._callers[name], b""

    def hang_up(self, caller: Caller) -> None:
        """Ignore a connection from now on. `sweep` closes it."""
        del self._callers[caller.name]
        self._leaving[caller.name] = _Leaving(self._reads)

    def sweep(self) -> None:
        """Close the connections that we have hung up on and that have nothing left to read.

        libzmq 4.3 never frees a connection that is closed after it was reset with its queue full. Reading on
        lets libzmq see the reset. Connections are read in turn, so one that has missed two turns is empty."""
        if self._leaving:
            two_turns = 2 * (len(self._callers) + len(self._leaving)) if self.socket.poll(0) else 0
            for name, leaving in list(self._leaving.items()):
                if self._reads - leaving.last_read >= two_turns:
                    self._close(name)

    def _close(self, name: bytes) -> None:
        # An empty message closes a connection, but like any other it needs room in the queue.
        if not isinstance(self.write(name, b""), zmq.Again):
            del self._leaving[name]

    def write(self, name: bytes, data: bytes) -> zmq.ZMQError | None:
        try:
            self.socket.send(name, zmq.SNDMORE | zmq.NOBLOCK)
            self.socket.send(data, zmq.NOBLOCK)
        except zmq.ZMQError as error:
            return error
        return None
