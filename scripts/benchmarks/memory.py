"""Reads a process's memory from Linux's /proc."""

import re
from pathlib import Path


def megabytes(pid: int, field: str = "VmRSS") -> float:
    """`VmRSS` is the resident size now, and `VmHWM` its peak."""
    return int(re.search(rf"{field}:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text())[1]) * 1024 / 1e6
