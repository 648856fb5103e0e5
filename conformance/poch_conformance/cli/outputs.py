"""The report flags that `check`, `audit` and `replay` share, and writing what they ask for."""

import argparse
import os
import sys
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from poch_conformance.cli.inputs import OUTPUT_FLAGS, files_read, identity
from poch_conformance.errors import InputError
from poch_conformance.files import FilePath, place, require_writable, write_atomically

if TYPE_CHECKING:
    from poch_conformance.referee.result import Result

STANDARD_OUTPUT = "-"

_OUTPUTS = {
    "json": "write the result as JSON",
    "junit": "write JUnit XML, with a test case for each rule",
    "html": "write one web page, with each failure drawn move by move",
    "badge": "write an SVG badge",
}


def add_output_flags(parser: argparse.ArgumentParser) -> None:
    """Add -v, --json, --junit, --html and --badge."""
    group = parser.add_argument_group("reports", "A FILE of - is standard output.")
    about = "print each failing game in full, every rule's status, and what was played"
    group.add_argument("-v", "--verbose", action="store_true", help=about)
    for name, purpose in _OUTPUTS.items():
        group.add_argument(f"--{name}", metavar="FILE", help=purpose)


def require_writable_outputs(args: argparse.Namespace, keys: Collection[str] | None = None) -> None:
    """Refuse, before the run, an output flag that cannot be obeyed without a loss.

    `keys` are the settings that the command reads, if not all.
    """
    given = {f"--{flag}": getattr(args, flag, None) for flag in OUTPUT_FLAGS}
    outputs = {flag: path for flag, path in given.items() if path is not None}
    require_spare_files(outputs, args, keys)
    for path in outputs.values():
        if path != STANDARD_OUTPUT:
            require_writable(path)


def require_spare_files(
    outputs: Mapping[str, FilePath], args: argparse.Namespace, keys: Collection[str] | None = None
) -> None:
    """Refuse an output, given by its name, that would replace another or a file that is read."""
    read, taken = files_read(args, keys) if outputs else set(), dict[object, str]()
    for name, path in outputs.items():
        target = path if path == STANDARD_OUTPUT else identity(path)
        if target == identity(os.devnull):
            continue
        if target in read:
            raise InputError(f"{name} would replace {place(path)}, which this run reads.")
        if taken.setdefault(target, name) != name:
            raise InputError(
                f"{taken[target]} and {name} cannot both be written to the same place."
            )


def _wanted(args: argparse.Namespace) -> dict[str, str]:
    given = {name: getattr(args, name, None) for name in _OUTPUTS}
    return {name: os.fspath(path) for name, path in given.items() if path is not None}


def publish(result: "Result", args: argparse.Namespace, command: Sequence[str] = ()) -> int:
    """Print the report, write each file asked for, and give the exit status.

    `command` names the engine, in the line that replays a failure.
    """
    from poch_conformance.report.terminal import print_result

    try:
        stream = sys.stderr if STANDARD_OUTPUT in _wanted(args).values() else sys.stdout
        print_result(result, stream, command=command, verbose=args.verbose)
    finally:  # a closed pipe must not cost the files
        write_reports(result, args, command)
    return result.exit_status


def write_reports(result: "Result", args: argparse.Namespace, command: Sequence[str] = ()) -> None:
    """Write each file asked for. One that cannot be written does not stop the others."""
    problems = []
    wanted = _wanted(args)
    for name in sorted(wanted, key=lambda name: wanted[name] == STANDARD_OUTPUT):  # it may raise
        try:
            write_output(wanted[name], _render(name, result, command))
        except InputError as error:
            problems.append(str(error))
    if problems:
        raise InputError("\n".join(problems))


def write_output(path: str, text: str) -> None:
    """Write a file atomically, or to standard output if it is `-`; in UTF-8 either way."""
    if path == STANDARD_OUTPUT:
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode("utf-8", "backslashreplace"))
        sys.stdout.buffer.flush()
    else:
        write_atomically(path, text)


def _render(name: str, result: "Result", command: Sequence[str]) -> str:
    if name == "json":
        from poch_conformance.report.json_report import to_json

        return to_json(result)
    if name == "junit":
        from poch_conformance.report.junit import to_junit

        return to_junit(result, command=command)
    if name == "html":
        from poch_conformance.report.html_report import to_html

        return to_html(result, command=command)
    from poch_conformance.report.badge import to_badge

    return to_badge(result)
