"""Print the spec, the part of it for one rule set, or a page to play from."""

import argparse
import sys

from poch_conformance.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    about = "a rule set's name or file: keep only the rules that apply"
    parser.add_argument("--rules", metavar="R", help=about)
    form = parser.add_mutually_exclusive_group()
    about = "print only what players need at a table; needs --rules"
    form.add_argument("--short", action="store_true", help=about)
    about = "write one web page instead; - is standard output"
    form.add_argument("--html", metavar="FILE", help=about)


def run(args: argparse.Namespace) -> int:
    """Print the rules, or write them as a page."""
    from poch_conformance.cli.outputs import require_writable_outputs
    from poch_conformance.files import write_atomically
    from poch_conformance.protocol.rulesets import read_rule_set
    from poch_conformance.report.console import Console
    from poch_conformance.report.rulebook import write_rulebook

    rules = None if args.rules is None else read_rule_set(args.rules)
    if args.short:
        from poch_conformance.report.short_rulebook import write_short_rulebook

        if rules is None:
            raise InputError(
                "--short prints one game: add --rules boxed, historic or modern, "
                "or another rule set's name or file."
            )
        write_short_rulebook(Console(sys.stdout), rules)
        return 0
    if args.html is None:
        write_rulebook(Console(sys.stdout), rules)
        return 0

    from poch_conformance.report.spec_page import to_spec_html

    require_writable_outputs(args)
    if args.html == "-":
        sys.stdout.buffer.write(to_spec_html(rules).encode())  # UTF-8, whatever the locale
    else:
        write_atomically(args.html, to_spec_html(rules))
    return 0
