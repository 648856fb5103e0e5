"""Write an adapter, a reading of your own or the examples, to start from."""

import argparse
import sys
from pathlib import Path

from poch_conformance.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "poch init [--out DIR] (LANGUAGE | reading RULE | examples)"
    about = "python, javascript, go, rust, java or csharp; or the word `reading` or `examples`"
    parser.add_argument("language", metavar="LANGUAGE", help=about)
    about = "after `reading`: a rule (6.26), or a decision's name"
    parser.add_argument("rule", metavar="RULE", nargs="?", help=about)
    about = "the folder (default: this one)"
    parser.add_argument("--out", metavar="DIR", type=Path, default=Path(), help=about)


def run(args: argparse.Namespace) -> int:
    """Write the file, and say how to try it."""
    from poch_conformance.files import place
    from poch_conformance.protocol.shell import pasteable
    from poch_conformance.starter.languages import find_language, write_examples, write_template

    if args.language.strip().lower() in ("reading", "readings"):
        return _start_readings(args)
    if args.language.strip().lower() in ("example", "examples"):
        write_examples(args.out)
        print("Wrote the examples. In their folder, try: poch check -- node adapter.js")
        return 0
    language = find_language(args.language)
    if args.rule is not None:
        raise InputError("A rule goes only with `reading`, as in: poch init reading 6.26")
    path = write_template(language, args.out)
    print(f"Wrote {place(path)}. It answers `hello`. To see what to write next, run:")
    enter = ("cd", place(args.out)) if args.out != Path() else ()
    program, *arguments = language.run
    if sys.platform == "win32" and program == "python3":  # there, that name opens the Store
        program = "python"
    for command in (enter, language.build, ("poch", "smoke", "--", program, *arguments)):
        if command:
            print(f"  {pasteable(command)}")
    return 0


def _start_readings(args: argparse.Namespace) -> int:
    from poch_conformance.files import place
    from poch_conformance.starter.languages import write_new
    from poch_conformance.starter.reading import FILE, start_of_readings

    if args.rule is None:
        raise InputError("Name the rule that you play otherwise, as in: poch init reading 6.26")
    path = write_new({FILE: start_of_readings(args.rule).encode()}, args.out)
    print(f"Wrote {place(path)}. It plays as the rule does; its first lines say what to change.")
    return 0
