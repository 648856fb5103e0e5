"""Tell a transcript as a story, each event with its rule number."""

import argparse
import sys


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="a transcript or game records; - is standard input"
    )
    about = "a rule set's name or file (default: as the transcript says)"
    parser.add_argument("--rules", metavar="R", help=about)


def run(args: argparse.Namespace) -> int:
    """Tell the story. A fault is part of it; only what was not judged changes the exit status."""
    from poch_conformance.protocol.account import Account, unjudged_lines
    from poch_conformance.protocol.rulesets import read_rule_set
    from poch_conformance.report.console import Console
    from poch_conformance.report.narration import narrate

    rules = None if args.rules is None else read_rule_set(args.rules)
    account = Account(args.file)
    narrate(account, rules, Console(sys.stdout))
    sys.stdout.flush()
    for line in unjudged_lines(account.closed(), account.counts):
        Console(sys.stderr).write(f"NOT JUDGED {line}")
    return 2 if account.counts else 0
