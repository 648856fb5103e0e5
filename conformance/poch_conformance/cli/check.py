"""`poch check`."""

import argparse
from typing import TYPE_CHECKING

from poch_conformance.cli.judging import add_engine_flags, add_laws_flag, judge, settings_for
from poch_conformance.cli.outputs import add_output_flags, require_writable_outputs
from poch_conformance.errors import InputError

if TYPE_CHECKING:
    from poch_conformance.ci.settings import Settings
    from poch_conformance.referee.result import Result


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "poch check [flags] (-- COMMAND... | --url URL)"
    parser.add_argument("misplaced", nargs="*", help=argparse.SUPPRESS)
    about = "a rule set's name or file; may be repeated (default: each one that the adapter claims)"
    parser.add_argument("--rules", metavar="R", action="append", help=about)
    about = "send the same requests as another run with this seed, flags and versions"
    parser.add_argument("--seed", metavar="N", type=int, help=about)
    about = "where failing games are saved (default: poch-failures)"
    parser.add_argument("--failures", metavar="DIR", help=about)
    add_engine_flags(parser)
    add_laws_flag(parser)
    _add_effort_flags(parser)
    _add_verdict_flags(parser)
    add_output_flags(parser)


def _add_effort_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("effort, for each rule set").add_argument
    add("--requests", metavar="N", type=int, help="send at most N requests (default: 50000)")
    add("--time", metavar="SECONDS", type=float, help="search for at most so long")
    add("--long", action="store_true", default=None, help="send 1000000 requests")
    add("--jobs", metavar="N", type=int, help="spread the search over N adapters or connections")
    add(
        "--search",
        metavar="PART",
        help="play only this part: hypothesis or directed (default: all)",
    )


def _add_verdict_flags(parser: argparse.ArgumentParser) -> None:
    about = "RULES is a rule (4.6), a range (5.1-5.4) or a chapter (5), or several with commas."
    add = parser.add_argument_group("verdict", about).add_argument
    add("--only", metavar="RULES", action="append", help="count only these rules")
    add("--skip", metavar="RULES", action="append", help="do not count these rules")
    add(
        "--require-reached",
        action=argparse.BooleanOptionalAction,
        help="fail if a rule that applies was not reached",
    )
    about = "stop at the first failure that is not known, and shrink and save it"
    add("-x", "--exitfirst", action="store_true", default=None, help=about)
    add("--baseline", metavar="FILE", help="the known failures, which do not fail the run")
    add("--write-baseline", action="store_true", help="make FILE list this run's failures")


def run(args: argparse.Namespace) -> int:
    return judge(args, lambda: _check(args))


def _check(args: argparse.Namespace) -> "Result":
    import attrs

    from poch_conformance.ci.run import run_check
    from poch_conformance.files import place
    from poch_conformance.report.progress import announce, progress

    if args.misplaced:
        if any("://" in word for word in args.misplaced):  # it may hold a password
            raise InputError("A URL comes after --url: poch check --url http://localhost:8000/poch")
        words = place(" ".join(args.misplaced))
        raise InputError(f"The adapter's command comes after `--`: poch check -- {words}")
    settings = settings_for(args)
    _take_reports(args, settings)
    with progress() as update:
        result = run_check(
            settings.address.connect,
            settings,
            update,
            rewrite=args.write_baseline,
            say=announce,
        )
    read = [f"The settings came from {place(settings.file)}."] if settings.file else []
    return attrs.evolve(result, notes=(*result.notes, *read))


def _take_reports(args: argparse.Namespace, settings: "Settings") -> None:
    """Write the reports that the settings ask for too, unless one would replace an input."""
    from poch_conformance.ci.settings import REPORTS

    reports = {name: getattr(settings, name) for name in REPORTS}
    vars(args).update(dict.fromkeys(REPORTS))  # if one is refused, none is written
    require_writable_outputs(argparse.Namespace(**vars(args) | reports))
    vars(args).update(reports)
