"""Look up a rule, an ambiguity, an option, a rule set, a house rule or a word."""

import argparse
import sys


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "what",
        metavar="WHAT",
        nargs="+",
        help="a rule (5.12), a chapter (5), an entry of the register (A3), an option (ties), "
        "a value (ties=split), a named rule set (variation-7), a house rule's id, "
        "`rule sets`, `house rules` or `decisions` for a list, "
        "or a word (Vorhand, vying, kicker, history)",
    )


def run(args: argparse.Namespace) -> int:
    """Print what the spec says."""
    from poch_conformance.report.console import Console
    from poch_conformance.report.explain import explain

    explain(Console(sys.stdout), " ".join(args.what))
    return 0
