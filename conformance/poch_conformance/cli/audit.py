"""`poch audit`."""

import argparse
import os
import sys
from typing import TYPE_CHECKING

from poch_conformance.cli.judging import add_settings_flags, judge
from poch_conformance.cli.outputs import add_output_flags
from poch_conformance.errors import InputError

if TYPE_CHECKING:
    from poch_conformance.referee.result import Result


_MOST_JOBS = 60


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="a transcript or game records; - is standard input"
    )
    about = "a rule set's name or file (default: those that it names)"
    parser.add_argument("--rules", metavar="R", help=about)
    about = "spread a long transcript over N processes (default: one for each core, up to 8)"
    parser.add_argument("--jobs", metavar="N", type=int, help=about)
    add_settings_flags(parser)
    add_output_flags(parser)


def run(args: argparse.Namespace) -> int:
    return judge(args, lambda: _audit(args))


def _audit(args: argparse.Namespace) -> "Result":
    from poch_conformance.auditing import audit_file
    from poch_conformance.ci.settings import code_files

    if args.jobs is not None and not 1 <= args.jobs <= _MOST_JOBS:
        raise InputError(f"--jobs must be 1 to {_MOST_JOBS}, not {args.jobs}.")
    laws, jobs = (
        code_files("properties", args.properties, args.config),
        args.jobs or min(_cores(), 8),
    )
    return audit_file(args.file, args.rules, laws, jobs)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
