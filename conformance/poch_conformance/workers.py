"""Does the parts of a piece of work side by side, each in a process of its own.

A worker reads its order from standard input, and writes its result to standard output. The end of
its input tells it to stop, which works on every system and also if the suite is killed outright.
The standard library's pools cannot stop a worker and still take what it has found so far.
"""

import _thread
import gc
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from threading import Event, Thread
from typing import Any, Generic, Protocol, TypeVar

import attrs

from poch_conformance.errors import InputError

_WORKER = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import _live; _live()"
_LONGEST_WAIT = 0.1  # seconds; on Windows, Ctrl-C does not wake a wait for a thread
_DIED = object()


class Interruptible(Protocol):
    """The result of work that catches Ctrl-C, and gives what it has by then."""

    interrupted: bool


P = TypeVar("P")
R = TypeVar("R", bound=Interruptible)


@attrs.define
class Gathered(Generic[R]):
    """The results, in the order of the parts. One that was stopped too soon has none."""

    first: R | None = None
    others: list[R] = attrs.Factory(list)
    interrupted: bool = False
    worker_died: bool = False


def side_by_side(
    parts: Sequence[P],
    here: Callable[[P], R],
    elsewhere: Callable[[P], R],
    prepare: Callable[[], None] | None = None,
) -> Gathered[R]:
    """The first part is done `here`. A worker's `InputError` is raised in this process.

    A worker calls `prepare` before it reads its part.
    """
    gathered, busy = Gathered[R](), list[_Worker]()
    with ExitStack() as stack:
        try:
            workers = [stack.enter_context(_Worker()) for _ in parts[1:]]
            for worker, part in zip(workers, parts[1:], strict=True):
                worker.order(prepare, elsewhere, part)
                busy.append(worker)
            gathered.first = here(parts[0])
            gathered.interrupted = gathered.first.interrupted
            for worker in () if gathered.interrupted else busy:
                worker.wait()
        except KeyboardInterrupt:
            gathered.interrupted = True
        for worker in busy:
            worker.stop()
        for answer in map(_Worker.answer, busy):
            if isinstance(answer, InputError):
                raise answer
            if answer is _DIED:
                gathered.worker_died = True
            elif answer is not None:
                gathered.others.append(answer)
    return gathered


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

    def order(self, prepare: object, work: Callable[[P], object], part: P) -> None:
        with suppress(OSError):  # it has died, which `answer` will say
            pickle.dump((prepare, work, pickle.dumps(part), gc.get_threshold()), self._orders)
            self._orders.flush()

    def stop(self) -> None:
        with suppress(OSError):
            self._orders.close()

    def wait(self) -> None:
        while not self._has_answered.wait(_LONGEST_WAIT):
            pass

    def answer(self) -> Any:
        self.wait()
        try:
            return pickle.loads(self._answer)
        except (EOFError, pickle.UnpicklingError):
            return _DIED


def _live() -> None:
    """The whole life of a worker."""
    # The pipes are moved out of the way of a user's laws, which may print or read.
    orders, results = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, signal.SIG_IGN)
    working, answer = True, None

    def interrupt(*_: object) -> None:
        if working:
            raise KeyboardInterrupt

    def watch() -> None:
        orders.read()
        _thread.interrupt_main()

    with suppress(EOFError, pickle.UnpicklingError, OSError):  # the suite has gone
        prepare, work, part, thresholds = pickle.load(orders)
        gc.set_threshold(*thresholds)
        signal.signal(signal.SIGINT, interrupt)
        with suppress(KeyboardInterrupt):
            Thread(target=watch, daemon=True).start()
            try:
                if prepare:  # like loading the part, it may run a user's file, which may hang
                    prepare()
                answer = work(pickle.loads(part))
            except InputError as error:
                answer = error
            working = False
        with results:
            pickle.dump(answer, results)
    os._exit(0)  # an orderly exit would wait for the read in `watch`
