"""How far a long run has come, as a line on a terminal, and how long it will take, anywhere."""

import shutil
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from threading import Event, Thread
from typing import NamedTuple, TextIO

import attrs

from poch_conformance.report.console import Console, is_terminal
from poch_conformance.report.words import count
from poch_conformance.text import printable

Update = Callable[[str, int, int, int], None]  # label, done, total (0 if unknown), failures
Say = Callable[[str], None]

_ERASE = "\r\x1b[K"
_BAR_WIDTH = 20
_SECONDS_BETWEEN_DRAWS = 0.1

# In seconds.
_FIRST_LOOK = 6.0  # from the start of the run
_BETWEEN_MILESTONES = 1.0
_BETWEEN_WORDS = 300.0  # some CI servers end a job that is silent for ten minutes
_LONG_RUN = 60

_LEAST_REQUESTS = 10
_STEADY = 1.3  # the most that the pace may change from one half of the time to the other


class Milestone(NamedTuple):
    seconds: float
    requests: int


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


def announce(text: str) -> None:
    """Say something on standard error during a run, in place of the progress line."""
    with suppress(OSError):  # not worth the run
        sys.stderr.write(f"{_ERASE * is_terminal(sys.stderr)}poch: {text}\n")
        sys.stderr.flush()


@attrs.frozen
class Workload:
    """A run of `parts`, each of which ends after so many requests or so many seconds.

    `advice` says how to shorten it. Its {requests} and {seconds} are a part's share of a minute.
    The first `warm_up` requests say nothing of the pace.
    """

    requests: float
    seconds: float
    parts: int
    advice: str
    warm_up: int = 0

    def forecast(self, milestones: Sequence[Milestone]) -> str | None:
        """What to tell a person who waits; None unless the pace is steady and the wait is long."""
        milestones = [each for each in milestones if each.requests >= self.warm_up]
        if (
            len(milestones) < 3
            or milestones[-1].requests - milestones[0].requests < _LEAST_REQUESTS
        ):
            return None
        first, middle, now = milestones[0], milestones[len(milestones) // 2], milestones[-1]
        earlier, rate = _pace(first, middle), _pace(middle, now)
        if not earlier / _STEADY <= rate <= earlier * _STEADY:
            return None
        by_requests = (self.parts * self.requests - now.requests) / rate
        if (left := min(by_requests, self.parts * self.seconds - now.seconds)) <= _LONG_RUN:
            return None
        seconds = max(1, _LONG_RUN // self.parts)
        advice = self.advice.format(requests=max(20, _rounded(rate * seconds)), seconds=seconds)
        pace = f"{_rounded(rate):,}" if rate >= 10 else f"{rate:.2g}"
        return (
            f"at {pace} requests a second, this run will take about {_duration(left)} more,"
            f" if it finds no fault. {advice}"
        )


def _pace(before: Milestone, after: Milestone) -> float:
    return (after.requests - before.requests) / (after.seconds - before.seconds)


@contextmanager
def forecasting(
    sent: Callable[[], int], work: Workload | None = None, say: Say = announce
) -> Iterator[Say]:
    """Watch `sent`, and `say` how long the `work` will take, or else only that the run goes on.

    It gives a function to tell of a failure with. After one, nobody knows how long the rest takes.
    A thread does the watching, since a slow engine may be minutes over one game.
    """
    over, has_failed, first, start = Event(), Event(), sent(), time.monotonic()

    def watch() -> None:
        milestones, next_forecast, next_word = [Milestone(0, 0)], _FIRST_LOOK, _LONG_RUN * 1.0
        while not over.wait(_BETWEEN_MILESTONES):
            milestones.append(now := Milestone(time.monotonic() - start, sent() - first))
            is_due = now.seconds >= next_forecast and not has_failed.is_set()
            if work and is_due and (text := work.forecast(milestones)):
                next_forecast = now.seconds + _BETWEEN_WORDS
                next_word = next_forecast + 2 * _BETWEEN_MILESTONES
                say(text)
            elif now.seconds >= next_word:
                next_word = now.seconds + _BETWEEN_WORDS
                say(f"still at work, after {count(now.requests, 'request')}.")

    def tell(failure: str) -> None:
        has_failed.set()
        say(failure)

    watcher = Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield tell
    finally:
        over.set()
        with suppress(KeyboardInterrupt):  # the run is over, and its result must not be lost
            watcher.join()


def _rounded(number: float) -> int:
    return int(float(f"{number:.2g}"))


def _duration(seconds: float) -> str:
    for unit, length in (("day", 86_400), ("hour", 3600)):
        if seconds >= 2 * length:
            return count(round(seconds / length), unit)
    return count(round(seconds / 60), "minute")
