"""`poch audit`."""

import argparse

from poch_conformance.cli.outputs import add_output_flags, publish, require_writable_outputs
from poch_conformance.referee.audit import audit


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="the transcript; - is standard input")
    parser.add_argument(
        "--rules", metavar="R", help="a base or rule-set file (default: those that it names)"
    )
    add_output_flags(parser)


def run(args: argparse.Namespace) -> int:
    require_writable_outputs(args)
    return publish(audit(args.file, args.rules), args)
