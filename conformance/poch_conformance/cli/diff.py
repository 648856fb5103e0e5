"""`poch diff`."""

import argparse
import os
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

from poch_conformance.cli.identify import add_search_flags, effort, report_stream, showing_progress
from poch_conformance.cli.judging import add_link_flags
from poch_conformance.cli.outputs import write_output
from poch_conformance.errors import InputError
from poch_conformance.files import place

if TYPE_CHECKING:
    from poch_conformance.protocol.address import Address
    from poch_ref import RuleSet

_RULE_SET_ENDINGS = (".toml", ".json")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "poch diff [flags] A B\n       poch diff [flags] A -- COMMAND..."
    about = "a rule set's name or file, a server's URL, or an adapter's command in quotes"
    parser.add_argument("sides", metavar="A, B", nargs="*", help=about)
    add_search_flags(parser, "send each engine at most N requests (default: 30000)")
    add_link_flags(parser)


def run(args: argparse.Namespace) -> int:
    from poch_conformance.diff.compare import REQUESTS, compare, side_of
    from poch_conformance.diff.output import comparison_json, print_comparison
    from poch_conformance.diff.summary import contrasts
    from poch_conformance.protocol.address import Address
    from poch_conformance.report.progress import forecasting

    named = [_side(word, _source(word), args) for word in args.sides]
    named += [_side(None, args.command, args)] if args.command else []
    if len(named) != 2:
        raise InputError(
            f"Two sides are needed, not {len(named)}. Put an adapter's command in quotes, or last"
            ' after `--`: poch diff "node old.js" -- node new.js'
        )
    if args.headers and not any(isinstance(each, Address) and each.url for _, each in named):
        raise InputError("--header is for a server, but neither side is a URL.")
    stream, (seed, requests) = report_stream(args), effort(args, REQUESTS)
    with ExitStack() as stack:
        first, second = (
            side_of(
                name, stack.enter_context(closing(e.connect())) if isinstance(e, Address) else e
            )
            for name, e in named
        )
        links = first.subject.link, second.subject.link
        with (
            showing_progress(lambda: sum(link.sent for link in links)) as tell,
            forecasting(lambda: max(link.sent for link in links)),
        ):
            comparison = compare(first, second, seed, requests, tell)
    rule_sets = [each for _, each in named if not isinstance(each, Address)]
    summary = contrasts(*rule_sets) if len(rule_sets) == 2 else []
    try:
        print_comparison(comparison, stream, summary)
        stream.flush()
    finally:  # a closed pipe must not cost the file
        if args.json is not None:
            write_output(args.json, comparison_json(comparison, summary))
    return 2 if any(link.bad_status for link in links) else comparison.exit_status


def _side(
    name: str | None, source: "RuleSet | list[str]", args: argparse.Namespace
) -> tuple[str, "RuleSet | Address"]:
    """What the report calls a side, and what it is. No settings file is read."""
    from poch_conformance.ci.settings import load_settings
    from poch_conformance.protocol.address import is_url
    from poch_conformance.protocol.shell import pasteable

    if not isinstance(source, list):
        return name or "", source
    headers = args.headers if is_url(source[0]) else None
    given = {"command": source, "headers": headers, "timeout": args.timeout}
    address = load_settings(given, os.devnull).address
    return address.url or name or pasteable(source), address


def _source(word: str) -> "RuleSet | list[str]":
    """A rule set, or the words of a command, or a URL as its one word."""
    from poch_conformance.protocol.address import is_url
    from poch_conformance.protocol.command import find_program
    from poch_conformance.protocol.rulesets import is_name, read_rule_set
    from poch_conformance.protocol.shell import split_words

    if is_url(word):
        return [word]
    if is_name(word) or (word.endswith(_RULE_SET_ENDINGS) and _is_one_path(word)):
        return read_rule_set(word)
    if os.path.exists(word):  # noqa: PTH110 (unlike Path.exists, this takes any text)
        program = find_program(str(Path(word).absolute()))
        return [program] if program else read_rule_set(word)
    try:
        words = split_words(word)
    except ValueError as error:
        raise InputError(f'The command "{place(word)}" cannot be read: {error}.') from None
    return words if len(words) > 1 or (words and find_program(words[0])) else read_rule_set(word)


def _is_one_path(word: str) -> bool:
    return " " not in word or os.path.lexists(word)
