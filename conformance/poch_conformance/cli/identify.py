"""`poch identify`."""

import argparse
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, TextIO

from poch_conformance.cli.judging import add_engine_flags, settings_for
from poch_conformance.cli.outputs import STANDARD_OUTPUT, require_writable_outputs, write_output
from poch_conformance.errors import InputError

if TYPE_CHECKING:
    from poch_conformance.identify.findings import Identification

_FEWEST_REQUESTS = 20


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "poch identify [flags] (-- COMMAND... | --url URL | --transcript FILE)"
    add = parser.add_argument
    add("misplaced", nargs="*", help=argparse.SUPPRESS)
    add("--transcript", metavar="FILE", help="read these games instead; - is standard input")
    add("--out", metavar="FILE", help="write the rule-set file here (default: print it)")
    add_search_flags(parser, "send at most N requests (default: 50000)")
    add_engine_flags(parser)


def add_search_flags(parser: argparse.ArgumentParser, about_requests: str) -> None:
    """The flags that `identify` and `diff` share."""
    add = parser.add_argument
    add("--json", metavar="FILE", help="write the result as JSON; - is standard output")
    add("--requests", metavar="N", type=int, help=about_requests)
    add("--seed", metavar="N", type=int, help="the same seed sends the same requests")


def effort(args: argparse.Namespace, usual_requests: int) -> tuple[int, int]:
    """The seed and the number of requests."""
    if args.requests is not None and args.requests < _FEWEST_REQUESTS:
        raise InputError(f"--requests must be at least {_FEWEST_REQUESTS}, not {args.requests}.")
    seed = random.randrange(10**6) if args.seed is None else args.seed
    return seed, args.requests or usual_requests


def report_stream(args: argparse.Namespace) -> TextIO:
    """Check the output files before the run, and give the stream that is left for the text."""
    require_writable_outputs(args, keys=["command"])
    return sys.stderr if STANDARD_OUTPUT in (args.json, getattr(args, "out", None)) else sys.stdout


@contextmanager
def showing_progress(sent: Callable[[], int]) -> Iterator[Callable[[str], None]]:
    from poch_conformance.report.progress import progress

    with progress() as update:
        yield lambda label: update(label, sent(), 0, 0)


def run(args: argparse.Namespace) -> int:
    from poch_conformance.identify.output import (
        identification_json,
        print_identification,
        rule_set_file,
    )

    if args.misplaced or ((args.command or args.url) and args.transcript is not None):
        raise InputError(
            "Give either an adapter's command after `--` (poch identify -- node adapter.js), a"
            " server's --url, or a transcript (poch identify --transcript games.jsonl)."
        )
    stream = report_stream(args)
    found, status = _identify(args)
    try:
        print_identification(found, stream)
        if args.out is None:
            stream.write("\n" + rule_set_file(found))
        stream.flush()
    finally:  # a closed pipe must not cost the files
        if args.out is not None:
            write_output(args.out, rule_set_file(found))
        if args.json is not None:
            write_output(args.json, identification_json(found))
    return status


def _identify(args: argparse.Namespace) -> tuple["Identification", int]:
    """What was found, and the exit status."""
    from poch_conformance.checking.identify_file import identify_file
    from poch_conformance.checking.identify_house_rules import add_house_rules_of_engine
    from poch_conformance.ci.engine_settings import ENGINE_KEYS
    from poch_conformance.identify.findings import REQUESTS, identify_engine
    from poch_conformance.report.progress import forecasting

    if args.transcript is not None:
        found = identify_file(args.transcript)
        return found, found.exit_status
    seed, requests = effort(args, REQUESTS)
    with (
        closing(settings_for(args, ENGINE_KEYS).address.connect()) as link,
        showing_progress(lambda: link.sent) as tell,
        forecasting(lambda: link.sent),
    ):
        found = identify_engine(link, seed, requests, tell)
        found = add_house_rules_of_engine(found, link, requests, tell)
    return found, 2 if link.bad_status else found.exit_status
