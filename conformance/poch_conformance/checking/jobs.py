"""Spreads one search over several processes, each with an adapter of its own.

A worker reads its order from standard input, and writes its survey to standard output. The end of
its input tells it to stop, which works on every system and also if the suite is killed outright.
"""

import _thread
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from threading import Event, Thread

import attrs

from poch_conformance.checking.search import Search
from poch_conformance.checking.survey import Survey, Task
from poch_conformance.errors import InputError
from poch_conformance.live.session import claimed_rules
from poch_conformance.live.shared_game import share_a_game
from poch_conformance.protocol.address import Address
from poch_ref import RuleSet

_WORKER = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as jobs; jobs.spawn_main()"
_LONGEST_WAIT = 0.1  # seconds; on Windows, Ctrl-C does not wake a wait for a thread


def why_one_job(address: Address, rules: Sequence[RuleSet]) -> str | None:
    """Why jobs might disturb each other's games; None if two are seen to be kept apart."""
    with closing(address.connect()) as one:
        rule_set = (rules or claimed_rules(one.hello))[0]
        try:
            other = address.connect()
        except InputError as error:
            return f"a second one could not reach the engine. {error}"
        with closing(other):
            shared = share_a_game(one, other, rule_set)
    if shared is None:
        return "a test did not show that each job would have a game of its own."
    return "all jobs would share one and the same game." if shared else None


def search_in_parallel(
    search_here: Callable[[Task], Survey], task: Task, jobs: int, address: Address
) -> Survey:
    """This process takes the first part. The surveys are merged in order, whoever ends first."""
    task = attrs.evolve(task, budget=task.budget or task.requests)
    share = task.requests / jobs - 1  # each adapter is first sent a `hello`
    parts = [attrs.evolve(task, requests=share, part=part, parts=jobs) for part in range(jobs)]
    survey, busy = Survey(), list[_Worker]()
    with ExitStack() as stack:
        try:
            workers = [stack.enter_context(_Worker()) for _ in parts[1:]]
            for worker, part in zip(workers, parts[1:], strict=True):
                worker.order(pickle.dumps((part, address)))
                busy.append(worker)
            survey = search_here(parts[0])
            for worker in () if survey.interrupted else busy:
                worker.wait()
        except KeyboardInterrupt:
            survey.stopped, survey.interrupted = "interrupted", True
        for worker in busy:
            worker.stop()
        for worker in busy:
            survey.merge(worker.survey())
    return survey


class _Worker:
    """The suite's end of a worker. It is out of Ctrl-C's reach from its first instruction."""

    def __init__(self) -> None:
        try:
            process = subprocess.Popen(
                [sys.executable, "-c", _WORKER, *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            raise InputError(f"--jobs: a worker cannot be started: {error.strerror}.") from None
        assert process.stdin and process.stdout
        self._process, self._orders, self._results = process, process.stdin, process.stdout
        self._answer = b""
        self._has_answered = Event()  # Ctrl-C in `Thread.join` marks a running thread as ended
        Thread(target=self._read, daemon=True).start()

    def __enter__(self) -> "_Worker":
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()
        self.stop()

    def _read(self) -> None:
        try:
            with self._results:
                self._answer = self._results.read()
        finally:
            self._has_answered.set()

    def order(self, order: bytes) -> None:
        with suppress(OSError):  # it has died, which `survey` will say
            pickle.dump(order, self._orders)
            self._orders.flush()

    def stop(self) -> None:
        with suppress(OSError):
            self._orders.close()

    def wait(self) -> None:
        while not self._has_answered.wait(_LONGEST_WAIT):
            pass

    def survey(self) -> Survey:
        self.wait()
        try:
            answer: Survey | InputError = pickle.loads(self._answer)
        except (EOFError, pickle.UnpicklingError):
            return Survey(stopped="a worker process ended without a result")
        if isinstance(answer, InputError):
            raise answer
        return answer


def spawn_main() -> None:
    """The whole life of a worker."""
    # The pipes are moved out of the way of a user's laws, which may print or read.
    orders, results = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, signal.SIG_IGN)
    searching = True

    def interrupt(*_: object) -> None:
        if searching:
            raise KeyboardInterrupt

    def watch() -> None:
        orders.read()
        _thread.interrupt_main()

    with suppress(EOFError, pickle.UnpicklingError, OSError):  # the suite has gone
        order, answer = pickle.load(orders), list[Survey | InputError]()
        signal.signal(signal.SIGINT, interrupt)
        with suppress(KeyboardInterrupt):
            Thread(target=watch, daemon=True).start()
            _work(order, answer.append)
            searching = False
        with results:
            pickle.dump(answer[0] if answer else Survey(), results)
    os._exit(0)  # an orderly exit would wait for the read in `watch`


def _work(order: bytes, answer: Callable[[Survey | InputError], None]) -> None:
    """Answers before the adapter is closed, so that a stop at that point costs no findings."""
    try:
        task, address = pickle.loads(order)  # this reads the files of the user's laws
        try:
            link = address.connect()
        except InputError as error:
            answer(Survey(stopped=f"Another job could not reach the engine. {error}"))
            return
        with closing(link):
            survey = Search(link, task).run()
            survey.requests = link.sent
            answer(survey)
    except InputError as error:  # a mistake in a user's law
        answer(error)
