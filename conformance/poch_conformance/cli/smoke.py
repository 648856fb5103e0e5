"""Check an adapter's wiring, step by step."""

import argparse
from contextlib import closing

from poch_conformance.cli.judging import add_engine_flags, settings_for


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "poch smoke [flags] (-- COMMAND... | --url URL)"
    about = "a rule set's name or file (default: the first one claimed)"
    parser.add_argument("--rules", metavar="R", help=about)
    add_engine_flags(parser)


def run(args: argparse.Namespace) -> int:
    """Print each step as it is done, and then what to do next."""
    from poch_conformance.ci.engine_settings import ENGINE_KEYS
    from poch_conformance.protocol.rulesets import read_rule_set
    from poch_conformance.starter.smoke import smoke

    rules = None if args.rules is None else read_rule_set(args.rules)
    with closing(settings_for(args, ENGINE_KEYS).address.connect()) as link:
        return smoke(link, rules, lambda line: print(line, flush=True))
