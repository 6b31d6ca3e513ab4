"""Watches the programs that rocm-doctor starts."""

from __future__ import annotations

import time
from pathlib import Path
from typing import Callable

from .doctor import TIME_LIMIT


def comes_true(condition: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + TIME_LIMIT / 2
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


def _has_ended(pid: str) -> bool:
    try:
        return ") Z " in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return True


def all_end(*pids: str) -> bool:
    return comes_true(lambda: all(map(_has_ended, pids)))
