"""Hypothesis as a phase of a check. It runs in batches, by turns with the directed search.

Nothing fails or shrinks here: one fault must not hide the next, and the check shrinks the game
itself, which also works on an engine that ignores seeds. So each batch is drawn first, and played
afterwards. The engine never runs inside Hypothesis, which resets Python's and numpy's global
random generators for every case.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, repeat
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from hypothesis import (
    HealthCheck,
    Phase,
    Verbosity,
    currently_in_test_context,
    given,
    seed,
    settings,
)
from hypothesis.configuration import set_hypothesis_home_dir, storage_directory
from hypothesis.stateful import run_state_machine_as_test

from poch_conformance.hypothesis_tests.hand_order import comparisons
from poch_conformance.hypothesis_tests.machine import GameMachine
from poch_conformance.hypothesis_tests.steps import NoTable, Steps
from poch_conformance.live.driver import CheckDriver
from poch_conformance.live.session import OutOfRequests, Session
from poch_conformance.protocol.messages import RankRequest

_BATCHES = (2, 4, 8, 16, 32)  # small at first, since a short run needs few
# Hypothesis keeps notes on each source file that is not installed. They go to a temporary folder,
# unless the suite itself runs from its source: reading that anew would take a second each time.
_HERE = Path(__file__).parent
_CHECKOUT_CACHE = _HERE / "__pycache__" if (_HERE.parents[2] / "pyproject.toml").is_file() else None
_SETTINGS = settings(
    backend="hypothesis",
    database=None,
    deadline=None,
    derandomize=False,
    phases=[Phase.generate],
    stateful_step_count=12,
    suppress_health_check=list(HealthCheck),
    verbosity=Verbosity.quiet,
)


def machine_batches(
    driver: CheckDriver, random: Random, count: Callable[[], None]
) -> Iterator[None]:
    """Each step plays some cases of the state machine. `count` is called for each."""
    drawn: list[tuple[Callable[..., None], tuple[object, ...]]] = []

    class CheckMachine(GameMachine):
        # Hypothesis would build it during a batch, and hand our settings on to the user's machines.
        TestCase: Any = None

        def take(self, step: Callable[..., None], *arguments: object) -> None:
            drawn.append((step, arguments))

    def draw(seeded: Any, effort: settings) -> None:
        run_state_machine_as_test(seeded(CheckMachine), settings=effort)

    steps = Steps(driver)
    for _ in _batches(random, draw):
        for step, arguments in drawn:
            if step is Steps.new_game:
                count()
            try:
                step(steps, *arguments)
            except NoTable:
                raise OutOfRequests from None
        drawn.clear()
        yield


def hand_order_batches(
    session: Session, random: Random, count: Callable[[], None]
) -> Iterator[None]:
    drawn: list[RankRequest] = []

    def draw(seeded: Any, effort: settings) -> None:
        @given(comparisons(session))
        def hands_have_one_order(request: RankRequest) -> None:
            if request.pairs:
                drawn.append(request)

        seeded(effort(hands_have_one_order))()

    for _ in _batches(random, draw):
        for request in drawn:
            count()
            session.ask(request)
        drawn.clear()
        yield


def _batches(random: Random, draw: Callable[[Any, settings], None]) -> Iterator[None]:
    for size in chain(_BATCHES, repeat(_BATCHES[-1])):
        seeded, effort = seed(random.getrandbits(64)), settings(_SETTINGS, max_examples=size)
        home: Any = storage_directory(intent_to_write=False)  # a path, in older releases
        try:
            with TemporaryDirectory(prefix="poch-") as folder:
                set_hypothesis_home_dir(_CHECKOUT_CACHE or folder)
                _outside_any_test(partial(draw, seeded, effort))
        finally:
            set_hypothesis_home_dir(getattr(home, "path", home))
        yield


def _outside_any_test(draw: Callable[[], None]) -> None:
    """Hypothesis refuses to run inside a user's own Hypothesis test, except in another thread.

    Elsewhere no thread is used, since Hypothesis collects all garbage in each new one.
    """
    if not currently_in_test_context():
        return draw()
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(draw).result()
