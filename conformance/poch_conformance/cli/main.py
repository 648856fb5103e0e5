"""The `poch` command. Only the chosen command's module is imported, to start quickly."""

import argparse
import gc
import io
import os
import sys
from importlib import import_module

from poch_conformance.errors import InputError
from poch_conformance.version import PROTOCOL_VERSION, SPEC_VERSION, SUITE_VERSION

COMMANDS = {
    "check": "check an engine, through its adapter, against the spec",
    "audit": "check a transcript of an engine's games",
    "replay": "play saved games again on an engine, and judge them afresh",
    "identify": "find which rule set an engine or a transcript plays",
    "diff": "show the shortest games in which two rule sets or engines part",
    "explain": "look up a rule, a doubt, an option or a word",
    "spec": "print the rulebook of a rule set, or write the spec as a web page",
    "init": "write the start of an adapter, in your language",
    "smoke": "check an adapter's wiring, step by step",
    "vectors": "write games with their expected states, for tests in any language",
    "schema": "print the JSON Schema of the protocol's messages",
    "serve": "be the reference implementation's adapter",
    "play": "play a game in the terminal",
    "narrate": "tell a transcript as a story",
}
_EPILOG = """\
An adapter's command comes last, after `--`:  poch check -- node adapter.js
`poch COMMAND --help` gives a command's flags.
Exit status: 0 conforms, 1 does not conform, 2 nothing could be judged."""

_INTERRUPTED = 130


def main(argv: list[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    os.environ.setdefault("HYPOTHESIS_STORAGE_DIRECTORY", f"{cache}/poch")  # not the user's folder
    gc.set_threshold(50_000)  # a run makes millions of short-lived values, and hardly a cycle
    try:
        status = _run(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
    except InputError as error:
        print(f"poch: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("poch: interrupted", file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:  # the reader of our output has gone, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    return status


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
    args = parser.parse_args(own[1:])
    args.command = adapter
    status: int = command.run(args)
    return status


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
