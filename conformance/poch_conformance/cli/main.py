"""The `poch` command. Only the chosen command's module is imported, to start quickly."""

import argparse
import errno
import gc
import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module

from poch_conformance.cli.own_readings import load_readings
from poch_conformance.errors import InputError
from poch_conformance.version import PROTOCOL_VERSION, SPEC_VERSION, SUITE_VERSION

COMMANDS = {
    "check": "check an engine, through its adapter, against the spec",
    "audit": "check a transcript or records of an engine's games",
    "replay": "play saved games again on an engine, and judge them afresh",
    "identify": "find which rule set an engine or a transcript plays",
    "diff": "show the shortest games in which two rule sets or engines differ",
    "explain": "answer a question about the rules, or look up a rule, option or word",
    "spec": "print the rules of a rule set, or write the spec as a web page",
    "init": "write the start of an adapter or of a reading, or the examples",
    "smoke": "check an adapter's wiring, step by step",
    "vectors": "write games with their expected states, for tests in any language",
    "schema": "print the JSON Schema of the protocol's messages",
    "serve": "be the reference implementation's adapter",
    "play": "play a game in the terminal",
    "narrate": "tell a transcript or records as a story",
}
_EPILOG = """\
An adapter's command comes last, after `--`:  poch check -- node adapter.js
A server's address comes after --url:         poch check --url http://localhost:8000/poch
`poch COMMAND --help` gives a command's flags.
Exit status: 0 conforms, 1 does not conform, 2 not everything could be judged."""

_INTERRUPTED = 130
_OF_WRITING = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF)
_VIRTUAL_TERMINAL = 4


def main(argv: list[str] | None = None) -> int:
    _prepare_streams()
    gc.set_threshold(50_000)  # a run makes millions of short-lived values, and hardly a cycle
    try:
        try:
            return _run(sys.argv[1:] if argv is None else argv)
        finally:
            sys.stdout.flush()
    except InputError as error:
        _complain(str(error))
    except KeyboardInterrupt:
        _complain("interrupted")
        return _INTERRUPTED
    except OSError as error:
        if not _reader_has_gone(error):
            _complain(_explain(error))
    finally:
        _drop_unwritable_output()
    return 2


def _prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # it was closed
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
            if sys.platform == "win32" and stream.isatty():
                _allow_escape_codes(stream.fileno())


def _allow_escape_codes(descriptor: int) -> None:
    """The old console of Windows prints them as text, unless it is asked to act on them."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        console, mode = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor)), ctypes.c_ulong()
        if ctypes.windll.kernel32.GetConsoleMode(console, ctypes.byref(mode)):
            ctypes.windll.kernel32.SetConsoleMode(console, mode.value | _VIRTUAL_TERMINAL)


def _reader_has_gone(error: OSError) -> bool:
    """As `head` does. Windows calls a write to such a pipe an invalid argument."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or on_windows


def _explain(error: OSError) -> str:
    from poch_conformance.text import printable

    if error.errno in _OF_WRITING and not error.filename:  # our own files raise `InputError`
        return f"the output cannot be written: {error.strerror}."
    return f"the system refused to go on: {printable(str(error), 1000)}"


def _complain(text: str) -> None:
    from poch_conformance.text import inert

    with suppress(OSError):
        print(inert(f"poch: {text}"), file=sys.stderr)


def _drop_unwritable_output() -> None:
    """Or Python would try again as it exits, complain, and change the exit status."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _run(words: list[str]) -> int:
    split = words.index("--") if "--" in words else len(words)
    own, adapter = words[:split], words[split + 1 :]
    if not own or own[0] not in COMMANDS:
        parser = _overview()
        name = parser.parse_known_args(own[:1])[0].name
        from poch_conformance.text import did_you_mean, printable

        parser.error(f"no command is called `{printable(name)}`.{did_you_mean(name, COMMANDS)}")
    command = import_module(f"poch_conformance.cli.{own[0]}")
    purpose = COMMANDS[own[0]]
    parser = argparse.ArgumentParser(
        f"poch {own[0]}", description=f"{purpose[0].upper()}{purpose[1:]}.", allow_abbrev=False
    )
    command.configure(parser)
    takes_rule_sets = own[0] not in ("init", "schema")
    if takes_rule_sets:
        about = "a Python file with readings of your own; may be repeated"
        parser.add_argument("--readings", metavar="FILE", action="append", help=about)
    args = parser.parse_args(own[1:])
    args.command = adapter
    run: Callable[[argparse.Namespace], int] = command.run
    if not takes_rule_sets:
        return run(args)
    from poch_conformance.readings.loading import readings_in_use

    with readings_in_use():
        if "junit" not in args:  # else `judge` loads them, and writes the reports if that fails
            load_readings(args)
        return run(args)


def _overview() -> argparse.ArgumentParser:
    commands = "\n".join(f"  {name:<10}{purpose}" for name, purpose in COMMANDS.items())
    parser = argparse.ArgumentParser(
        "poch",
        description=f"A conformance kit for the card game Poch.\n\ncommands:\n{commands}",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("name", metavar="COMMAND", help="one of the commands above")
    versions = f"poch {SUITE_VERSION} (spec {SPEC_VERSION}, protocol {PROTOCOL_VERSION})"
    parser.add_argument("--version", action="version", version=versions)
    return parser
