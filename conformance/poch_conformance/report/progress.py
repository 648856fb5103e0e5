"""One line on a terminal that shows how far a long run has come."""

import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

from poch_conformance.report.console import Console, is_terminal
from poch_conformance.report.words import count
from poch_conformance.text import printable

Update = Callable[[str, int, int, int], None]  # label, done, total (0 if unknown), failures

_ERASE = "\r\x1b[K"
_BAR_WIDTH = 20
_SECONDS_BETWEEN_DRAWS = 0.1


@contextmanager
def progress(stream: TextIO | None = None) -> Iterator[Update]:
    """Give `update(label, done, total, failures)`, which draws on standard error.

    The line is erased at the end. Off a terminal nothing is written.
    """
    console = Console(stream or sys.stderr)
    visible, next_draw = is_terminal(console.stream), 0.0

    def draw(text: str) -> None:
        console.write(_ERASE + text[: shutil.get_terminal_size().columns - 1], end="")
        console.stream.flush()

    def update(label: str, done: int, total: int, failures: int) -> None:
        nonlocal next_draw
        if visible and (now := time.monotonic()) >= next_draw:
            next_draw = now + _SECONDS_BETWEEN_DRAWS
            found = f"{count(failures, 'failure')}  " if failures else ""
            draw(f"{_bar(done, total)}  {found}{printable(label)}")

    try:
        yield update
    finally:
        if next_draw:
            draw("")


def _bar(done: int, total: int) -> str:
    if total <= 0:
        return f"{done:,}"
    share = min(done / total, 1)
    return f"[{'#' * int(share * _BAR_WIDTH):<{_BAR_WIDTH}}] {int(share * 100):>3}%"
