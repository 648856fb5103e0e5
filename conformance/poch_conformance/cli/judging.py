"""What `check`, `audit` and `replay` share: however a run ends, its reports are written."""

import argparse
import signal
import sys
from _thread import interrupt_main
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from threading import Timer
from time import monotonic
from typing import TYPE_CHECKING

from poch_conformance.cli.outputs import publish, require_writable_outputs, write_reports
from poch_conformance.cli.own_readings import load_readings
from poch_conformance.errors import InputError

if TYPE_CHECKING:
    from poch_conformance.ci.settings import Settings
    from poch_conformance.referee.result import Result

_SECONDS_TO_SUM_UP = 3  # `timeout` signals twice, and the second must not cost the findings
_SECONDS_TO_REPEAT = 0.01


def judge(args: argparse.Namespace, work: Callable[[], "Result"]) -> int:
    """Run `work`, publish its result, and give the exit status."""
    require_writable_outputs(args)
    with _stoppable() as stop:
        # Imported while a signal can only be noted: half an import could write no report.
        from poch_conformance.referee.verdict import INTERRUPTED, unjudged

        try:
            try:
                stop.allow()
                load_readings(args)
                result = work()
            finally:
                stop.allowed = False
        except KeyboardInterrupt:
            result = unjudged(f"The run stopped early: {INTERRUPTED}", partial=INTERRUPTED)
        except InputError as error:
            write_reports(unjudged(error), args)
            raise
        return publish(result, args, getattr(args, "engine_arguments", ()))


class _Stop:
    """A signal handler that acts as Ctrl-C while `allowed`, and otherwise holds the signal."""

    def __init__(self) -> None:
        self.allowed = self.held = False
        self._deaf_until = 0.0

    def __call__(self, *_: object) -> None:
        self.held = not self.allowed
        if self.allowed and monotonic() >= self._deaf_until:
            self._deaf_until = monotonic() + _SECONDS_TO_SUM_UP
            raise KeyboardInterrupt

    def allow(self) -> None:
        self.allowed = True
        if self.held:
            self()

    def repeat_if_dropped(self, dropped: "sys.UnraisableHookArgs") -> None:
        """Python drops what is raised in a garbage collector's callback, and Hypothesis has one."""
        if dropped.exc_type is KeyboardInterrupt:
            self._deaf_until = 0.0
            Timer(_SECONDS_TO_REPEAT, interrupt_main).start()
        else:
            sys.__unraisablehook__(dropped)


@contextmanager
def _stoppable() -> Iterator[_Stop]:
    stop, numbers = _Stop(), [signal.SIGINT, signal.SIGTERM]
    if sys.platform == "win32":
        numbers.append(signal.SIGBREAK)
    elif signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    before = {number: signal.signal(number, stop) for number in numbers}
    hook, sys.unraisablehook = sys.unraisablehook, stop.repeat_if_dropped
    try:
        yield stop
    finally:
        sys.unraisablehook = hook
        for number, handler in before.items():
            signal.signal(number, handler)


def add_engine_flags(parser: argparse.ArgumentParser) -> None:
    """Add the flags that say where the engine is, and say where an adapter's command goes."""
    parser.epilog = (
        f"An adapter's command comes last, after `--`, as in `{parser.prog} ... -- node"
        " adapter.js`. Without it or --url, the settings say where the engine is."
    )
    about = "post each request to this http:// or https:// address, in place of a command"
    parser.add_argument("--url", metavar="URL", help=about)
    add_link_flags(parser)
    add_config_flag(parser)


def add_link_flags(parser: argparse.ArgumentParser) -> None:
    """Add --header and --timeout."""
    add, about = parser.add_argument, 'send "Name: value" to the server; may be repeated'
    add("--header", metavar="HEADER", dest="headers", type=_header, action="append", help=about)
    add("--timeout", metavar="SECONDS", type=float, help="the wait for a reply (default: 10)")


def _header(text: str) -> str:
    """Without quotes a secret falls into other arguments, which a later error would repeat."""
    from poch_conformance.ci.engine_settings import split_header

    try:
        split_header(text)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return text


def add_config_flag(parser: argparse.ArgumentParser) -> None:
    about = "the settings (default: the nearest poch.toml, or pyproject.toml with [tool.poch])"
    parser.add_argument("--config", metavar="FILE", help=about)


def add_laws_flag(parser: argparse.ArgumentParser) -> None:
    about = "a Python file with laws of your own; may be repeated"
    parser.add_argument("--properties", metavar="FILE", action="append", help=about)


def add_settings_flags(parser: argparse.ArgumentParser) -> None:
    add_config_flag(parser)
    add_laws_flag(parser)


def settings_for(args: argparse.Namespace, keys: Collection[str] | None = None) -> "Settings":
    """The settings under these flags, or only their `keys`. They say where the engine is."""
    from poch_conformance.ci.settings import load_settings

    given = vars(args) | {"command": args.command or None}
    settings = load_settings(given, args.config, keys=keys)
    if not settings.address:
        raise InputError(
            "No adapter was given. Put its command last, after `--`, as in `-- node adapter.js`,"
            " or give a server's --url. Or set `command` or `url` in poch.toml."
        )
    args.engine_arguments = settings.address.arguments
    return settings
