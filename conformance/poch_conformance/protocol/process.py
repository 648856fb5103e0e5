"""One adapter process as a pipe of lines, on which no read or write can outlast its time-out.

`posix_process` and `windows_process` each fill in the abstract methods for their system.
"""

from abc import ABC, abstractmethod
from contextlib import suppress
from time import monotonic

from poch_conformance.protocol.jsonline import MAX_BYTES
from poch_conformance.text import inert, printable_bytes

READ_BYTES = 1 << 16
SECONDS_TO_DIE = 5

_LOG_BYTES = 4000
_LOG_LINES = 12
_LONGEST_WAIT = 0.1  # seconds; not every kind of interruption wakes a wait


class Silent(Exception):
    """No whole line came in time."""


class Ended(Exception):
    """The process closed its standard output."""


class Process(ABC):
    """A running adapter. `unread` is what it has written beyond the lines that were taken.

    All that it starts ends when it exits, when it is killed, and when the suite dies.
    """

    def __init__(self) -> None:
        self.unread = bytearray()
        self._log = b""

    @abstractmethod
    def send(self, line: bytes) -> None:
        """Begin to write a line, and never wait. The rest goes while `receive` waits."""

    @abstractmethod
    def end_input(self) -> None:
        """Close the adapter's standard input, which asks it to exit."""

    @abstractmethod
    def kill(self) -> None:
        """End the adapter and all that it started, and wait until they are gone."""

    @abstractmethod
    def _read(self, seconds: float) -> bytes:
        """Tend the pipes for at most so long, and give any output. Raise `Ended` at its end."""

    @abstractmethod
    def _read_log(self) -> None:
        """Pass what has come on standard error to `_keep_log`, without waiting."""

    @abstractmethod
    def _ending(self, seconds: float) -> str | None:
        """Wait for the exit, and say how it came; None if it did not."""

    def receive(self, timeout: float) -> bytes:
        """Take the next line, or its start if it is over the limit. Raise `Silent` or `Ended`."""
        unread = self.unread
        end = unread.find(b"\n") + 1 if unread else 0
        deadline, left = monotonic() + timeout, timeout
        while not end:
            if data := self._read(left if left < _LONGEST_WAIT else _LONGEST_WAIT):
                found = data.find(b"\n") + 1
                if found == len(data) and not unread:
                    return data
                unread += data
                if found or len(unread) > MAX_BYTES:
                    end = len(unread) - len(data) + found if found else len(unread)
            if not end and not left:
                raise Silent
            left = max(0.0, deadline - monotonic())
        line = bytes(unread[:end])
        del unread[:end]
        return line

    def wait(self, seconds: float) -> str | None:
        """Wait for the exit, dropping any output, and say how it came; None if it did not."""
        deadline = monotonic() + seconds
        with suppress(Silent, Ended):
            while (left := deadline - monotonic()) > 0:
                self.receive(left)
        return self._ending(max(0.0, deadline - monotonic()))

    def log_tail(self) -> str:
        """Give the last lines of standard error, indented and safe to print."""
        self._read_log()
        lines = self._log.rstrip().splitlines()[-_LOG_LINES:]
        return "\n".join(f"  {inert(printable_bytes(line, 300))}" for line in lines)

    def _keep_log(self, data: bytes) -> None:
        self._log = (self._log + data)[-_LOG_BYTES:]
