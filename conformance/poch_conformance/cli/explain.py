"""Answer a question, or look up a rule, a doubt, an option, a rule set or a word."""

import argparse
import sys


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "what",
        metavar="WHAT",
        nargs="+",
        help="a question (who wins a tie), "
        "a rule (5.12), a chapter (5), an entry of the register (A3), an option (ties), "
        "a value (ties=split), a named rule set (variation-7), a house rule's id, "
        "`rule sets`, `house rules` or `decisions` for a list, "
        "`house rules WORD` for a part of that list, "
        "or a word (Vorhand, vying, kicker, history)",
    )
    about = "a rule set's name or file: put its rules first, and list only house rules for them"
    parser.add_argument("--rules", metavar="R", help=about)


def run(args: argparse.Namespace) -> int:
    """Print what the spec says."""
    from poch_conformance.protocol.rulesets import read_rule_set
    from poch_conformance.report.console import Console
    from poch_conformance.report.explain import explain

    rules = None if args.rules is None else read_rule_set(args.rules)
    explain(Console(sys.stdout), " ".join(args.what), rules)
    return 0
