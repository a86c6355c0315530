"""Passes Ethernet frames between two new tap devices, each some seconds late: `delay_line.py A B SECONDS`.

Linux's own netem would do, but not every kernel has it. This ends when its standard input does."""

import os
import select
import struct
import sys
import time
from collections import deque

_TUNSETIFF, _TAP_WITH_NO_HEADER = 0x400454CA, 0x1002


def tap(name):
    import fcntl

    device = os.open("/dev/net/tun", os.O_RDWR)
    fcntl.ioctl(device, _TUNSETIFF, struct.pack("16sH22x", name.encode(), _TAP_WITH_NO_HEADER))
    return device


def relay(first, second, seconds):
    other, waiting = {first: second, second: first}, deque()
    while True:
        wait = max(waiting[0][0] - time.monotonic(), 0) if waiting else None
        for device in select.select([0, first, second], [], [], wait)[0]:
            if device == 0:
                return
            waiting.append((time.monotonic() + seconds, other[device], os.read(device, 65536)))
        while waiting and waiting[0][0] <= time.monotonic():
            os.write(*waiting.popleft()[1:])


if __name__ == "__main__":
    devices = tap(sys.argv[1]), tap(sys.argv[2])
    print("made", flush=True)
    sys.stdin.buffer.raw.read(1)  # Until both are up, a write to either would fail.
    relay(*devices, float(sys.argv[3]))
