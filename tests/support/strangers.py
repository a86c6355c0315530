"""What a port meets besides players: connections that say nothing, other protocols and garbage."""

import contextlib
import itertools
import random
import socket
import threading
import time

from net.transport.zmtp import OPENING, pack

RUDE = {
    "http": b"GET / HTTP/1.1\r\nHost: sixes\r\n\r\n",
    "ssh": b"SSH-2.0-OpenSSH_9.2\r\n",
    "tls": bytes.fromhex("16030100c4010000c00303") + bytes(190),
    "noise": random.Random(6).randbytes(200_000),
    "not msgpack": OPENING + pack(b"\xc1"),
    "deeply nested": OPENING + pack(b"\x91" * 255 + b"\0"),
    "a huge list": OPENING + pack(b"\xdd\xff\xff\xff\xff"),
    "a huge frame": OPENING + b"\x02" + (2**40).to_bytes(8, "big") + bytes(200_000),
    "endless frames": OPENING + pack(b"more", 0x01) * 50_000,
}


def is_hung_up_on(connection):
    connection.setblocking(False)
    try:
        while connection.recv(65536):
            pass
    except BlockingIOError:
        return False
    except ConnectionError:
        pass
    return True


class Siege:
    """Holds `idle` silent connections to a loopback port and sends garbage, for `limit` seconds at most."""

    def __init__(self, port, idle=200, limit=200):
        self.sent = self.rude = self.silent = 0
        self._address = ("127.0.0.1", port)
        self._until = time.monotonic() + limit
        self._idle = [self._silent() for _ in range(idle)]
        self._threads = [threading.Thread(target=work) for work in (self._stay, self._shout)]

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self._until = 0
        for thread in self._threads:
            thread.join()
        for connection in self._idle:
            connection.close()

    def _silent(self):
        connection = socket.create_connection(self._address, 10)
        self.silent += 1
        with contextlib.suppress(OSError):
            connection.sendall(OPENING if self.silent % 2 else b"")
        return connection

    def _stay(self):
        with contextlib.suppress(OSError):
            while time.monotonic() < self._until:
                for at, connection in enumerate(self._idle):
                    if is_hung_up_on(connection):
                        connection.close()
                        self._idle[at] = self._silent()
                time.sleep(0.25)

    def _shout(self):
        for garbage in itertools.cycle(RUDE.values()):
            if time.monotonic() > self._until:
                return
            try:
                with socket.create_connection(self._address, 2) as connection:
                    self.rude += 1
                    connection.sendall(garbage)
                    self.sent += len(garbage)
            except ConnectionRefusedError:
                return
            except OSError:
                pass
            time.sleep(0.002)
