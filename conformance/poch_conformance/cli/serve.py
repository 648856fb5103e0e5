"""`poch serve`."""

import argparse

from poch_conformance.errors import InputError
from poch_conformance.misreadings.engine import ReferenceAdapter
from poch_conformance.misreadings.misreading import Misreading, known_misreadings, logic_with
from poch_conformance.misreadings.rewire import REFERENCE
from poch_conformance.protocol.adapter import serve
from poch_conformance.protocol.rulesets import read_rule_set
from poch_conformance.text import did_you_mean, printable


def configure(parser: argparse.ArgumentParser) -> None:
    about = "claim this rule set, by name or file (repeatable; default: the three bases)"
    parser.add_argument("--rules", metavar="R", action="append", default=[], help=about)
    about = "play with this misreading, or this reading of your own (repeatable)"
    parser.add_argument("--misread", metavar="ID", action="append", default=[], help=about)
    parser.add_argument("--list-misreadings", action="store_true", help="print the catalogue")


def run(args: argparse.Namespace) -> int:
    if args.list_misreadings:
        for each in known_misreadings().values():
            print(f"{each.rule:<5} {each.id}: {each.claim}")
        return 0
    misreadings = [_misreading(name) for name in args.misread]
    claims = [read_rule_set(name) for name in args.rules] or [
        each.rules for each in misreadings[:1] if not each.file
    ]
    serve(ReferenceAdapter(claims, logic_with(misreadings) if misreadings else REFERENCE))
    return 0


def _misreading(name: str) -> Misreading:
    known = known_misreadings()
    if name not in known:
        hint = f"{did_you_mean(name, known)} For one of your own, give its file with --readings."
        raise InputError(f"No misreading is called `{printable(name)}`.{hint}")
    return known[name]
