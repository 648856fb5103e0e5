"""`poch check`."""

import argparse

from poch_conformance.cli.outputs import add_output_flags, publish, require_writable_outputs
from poch_conformance.explore.check import Plan, check_link
from poch_conformance.explore.saved import save_failures
from poch_conformance.protocol.child import ChildLink
from poch_conformance.protocol.rulesets import load_rules
from poch_conformance.report.progress import progress


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rules", metavar="R", action="append", default=[])
    parser.add_argument("--seed", metavar="N", type=int)
    parser.add_argument("--requests", metavar="N", type=int)
    parser.add_argument("--jobs", metavar="N", type=int, default=1)
    parser.add_argument("--failures", metavar="DIR", default="poch-failures")
    add_output_flags(parser)


def run(args: argparse.Namespace) -> int:
    require_writable_outputs(args)
    rules = [load_rules(name) for name in args.rules]
    plan = Plan(
        rules=rules, seed=args.seed, requests=args.requests, jobs=args.jobs, command=args.command
    )
    with ChildLink(args.command) as link, progress() as update:
        result = check_link(link, plan, update)
    return publish(save_failures(result, args.failures), args)
