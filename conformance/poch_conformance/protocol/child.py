"""The link to an adapter that runs as a child process, however badly that behaves."""

import sys
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from time import monotonic

from poch_conformance.errors import InputError
from poch_conformance.protocol.codec import decode_reply, encode_request, name_request, table_after
from poch_conformance.protocol.command import Command
from poch_conformance.protocol.jsonline import id_of
from poch_conformance.protocol.link import GameLost, Link, LinkDown
from poch_conformance.protocol.messages import Broken, Hello, HelloRequest, Reply, Request
from poch_conformance.protocol.process import Ended, Process, Silent
from poch_conformance.text import printable, printable_bytes
from poch_conformance.version import PROTOCOL_VERSION

if sys.platform == "win32":
    from poch_conformance.protocol.windows_process import WindowsProcess as SystemProcess
else:
    from poch_conformance.protocol.posix_process import PosixProcess as SystemProcess

MAX_TIMEOUTS = 3
MAX_LOSSES = 50
MAX_SECONDS_LOST = 30.0  # on ending and starting processes, time-outs aside

_LINES_PER_WRITE = 8  # of those that are sent ahead: each write wakes the adapter
_SECONDS_TO_EXIT = 1.0
_SECONDS_TO_EXPLAIN = 0.25
_OUT_OF_STEP = ("9.1", "9.2")
_IN_ORDER = "An adapter that lists `ahead` must answer its requests in order (9.17)."
_BANNER = (
    "If this is the banner of a tool such as npm, make or Gradle, silence the tool, as in"
    " `npm start --silent`, or run the adapter itself."
)


class ChildLink(Link):
    """A `Link` and a context manager. Raises `InputError` unless the adapter says `hello`.

    A request's time-out starts when its reply is waited for.
    """

    can_restart = True

    def __init__(self, command: Sequence[str], timeout: float = 10) -> None:
        if not timeout > 0:
            raise InputError(f"The time-out must be more than 0 seconds, not {timeout:g}.")
        if isinstance(command, str):
            raise InputError(
                'An adapter\'s command is a list of words, such as ["node", "poch.js"].'
            )
        self._command = command if isinstance(command, Command) else Command(command)
        self.timeout = timeout
        self._process: Process | None = None
        self._players: int | None = None
        self._previous: Request | None = None
        self._unanswered, self._unsent = deque[Request](), list[bytes]()
        self._timeouts = 0
        self._losses = 0
        self._seconds_lost = 0.0
        self._down: str | None = None
        self.hello = self._start()

    def send(self, request: Request) -> None:
        if self._process is None:
            self._resume()
        assert self._process is not None
        request.id = self.sent = self.sent + 1
        self._unanswered.append(request)
        self._unsent.append(encode_request(request))
        if len(self._unanswered) % _LINES_PER_WRITE == 1:
            self._write(self._process)

    def receive(self, request: Request) -> Reply:
        if self._process is None:
            raise GameLost("The adapter's process ended before it came to this request.")
        assert self._unanswered[0] is request
        try:
            if self._unsent:
                self._write(self._process)
            reply = self._reply_to(self._process, self._unanswered.popleft())
        except BaseException:  # Ctrl-C: the reply may still come, and answer the wrong request
            self._kill()
            raise
        self._players = table_after(request, reply, self._players)
        self._previous = request
        return reply

    def _write(self, process: Process) -> None:
        process.send(b"".join(self._unsent))
        self._unsent.clear()

    def restart(self) -> None:
        """End the process. The next request goes to a new one, at no cost to the bounds."""
        if self._process is not None:
            try:
                self._process.end_input()
                self._process.wait(0 if self._unanswered else _SECONDS_TO_EXIT)
            finally:
                self._kill()

    def close(self) -> None:
        """End the adapter and everything that it started."""
        self._down = "The link to the adapter is closed."
        self.restart()

    def _kill(self) -> None:
        process, self._process = self._process, None
        self._unanswered.clear()
        self._unsent.clear()
        if process is not None:
            process.kill()

    def _start(self) -> Hello:
        try:
            self._process, self._players, self._previous = SystemProcess(self._command), None, None
        except (OSError, ValueError) as error:
            raise InputError(f"The adapter cannot be started: {printable(str(error))}.") from None
        reply = self.ask(HelloRequest(PROTOCOL_VERSION))
        if isinstance(reply, Hello):
            return reply
        self._kill()
        assert isinstance(reply, Broken)
        raise InputError(f"No valid `hello` (rule {reply.rule}). {reply.message}")

    def _resume(self) -> None:
        if self._down is None:
            started = monotonic()
            try:
                self._start()
            except InputError as error:
                self._down = f"The adapter could not be started again. {error}"
            else:
                if self._losses:
                    self._seconds_lost += monotonic() - started
                return
        raise LinkDown(self._down)

    def _reply_to(self, process: Process, request: Request) -> Reply:
        try:
            line = process.receive(self.timeout)
        except Silent:
            self._timeouts += 1
            line = None
        except Ended:
            started = monotonic()
            return self._lose(process, _death(process, request), started)
        if line is None:
            started = monotonic()
            return self._lose(process, _silence(process, request, self.timeout), started)
        reply = decode_reply(request, line, self._players)
        if type(reply) is Broken and reply.rule in _OUT_OF_STEP:
            started = monotonic()
            if type(request) is HelloRequest:
                reply = _banner(process, request, line) or reply
            elif self._previous and _is_second_reply(process, self._previous, request, line):
                reply = _two_lines(self._previous, line)
            elif any(id_of(line) == each.id for each in self._unanswered):
                reply.message += f"\n{_IN_ORDER}"
            return self._lose(process, reply, started)
        # A valid hello stands whatever follows it, so that the exit status does not hang on timing.
        if process.unread and not self._unanswered and type(request) is not HelloRequest:
            return self._lose(process, _two_lines(request, bytes(process.unread)), monotonic())
        return _with_log(process, reply) if type(reply) is Broken else reply

    def _lose(self, process: Process, fault: Broken, started: float) -> Broken:
        """Give up a process that is dead or out of step, and count what that has cost."""
        fault = _with_log(process, fault)
        self._kill()
        self._losses += 1
        self._seconds_lost += monotonic() - started
        if self._timeouts >= MAX_TIMEOUTS:
            self._down = f"The adapter left {self._timeouts} requests without a reply in time."
        elif self._losses >= MAX_LOSSES or self._seconds_lost >= MAX_SECONDS_LOST:
            self._down = f"The adapter died or fell out of step {self._losses} times."
        return fault


def _with_log(process: Process, fault: Broken) -> Broken:
    if tail := process.log_tail():
        fault.message += f"\nThe end of its standard error:\n{tail}"
    return fault


def _death(process: Process, request: Request) -> Broken:
    written = bytes(process.unread)
    how = process.wait(_SECONDS_TO_EXIT) or "closed its standard output"
    message = f"The adapter {how} before it answered {name_request(request)}."
    if written:
        message += f" Its last line has no end: {printable_bytes(written)}"
    elif how == "exited with status 0":
        message += " It must go on reading requests until its input ends."
    return Broken("9.1", message, printable_bytes(written) or None)


def _silence(process: Process, request: Request, timeout: float) -> Broken:
    message = f"No reply to {name_request(request)} came within {timeout:g} s."
    if process.unread:
        written = printable_bytes(bytes(process.unread))
        return Broken("9.1", f"{message} End the line, and flush it: {written}", written)
    process.end_input()  # an exit empties the adapter's buffer, which tells the two causes apart
    try:
        process.receive(_SECONDS_TO_EXPLAIN)
    except (Silent, Ended):
        cause = "The adapter hangs, does not flush its output, or needs a longer --timeout."
        if type(request) is HelloRequest:
            cause += " If it is only slow to start, build it beforehand."
    else:
        cause = (
            "One came when its input was closed: answer each line as it is read, and flush"
            " standard output after each reply."
        )
    return Broken("9.1", f"{message} {cause}")


def _banner(process: Process, request: Request, line: bytes) -> Broken | None:
    """Text in place of a `hello`. npm's begins with an empty line, which alone would say little."""
    if not line.strip():
        with suppress(Silent, Ended):
            line = process.receive(_SECONDS_TO_EXPLAIN)
    fault = decode_reply(request, line, None)
    if type(fault) is not Broken or line.lstrip().startswith(b"{"):
        return None
    fault.message += f"\n{_BANNER}"
    return fault


def _is_second_reply(process: Process, previous: Request, request: Request, line: bytes) -> bool:
    """Tell a late second reply from a wrong `id`: after the first, the true reply still comes."""
    if id_of(line) != previous.id:
        return False
    with suppress(Silent, Ended):
        return id_of(process.receive(_SECONDS_TO_EXPLAIN)) == request.id
    return False


def _two_lines(request: Request, extra: bytes) -> Broken:
    shown = printable_bytes(extra.partition(b"\n")[0])
    message = (
        f"The adapter wrote more than one line in reply to {name_request(request)}:"
        f" {shown or '(an empty line)'}\nTwo replies, or a log? Standard output takes one reply"
        " for each request; logs belong on standard error."
    )
    return Broken("9.1", message, shown)
