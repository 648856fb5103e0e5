"""`poch replay`."""

import argparse
from typing import TYPE_CHECKING

from poch_conformance.cli.judging import add_engine_flags, add_laws_flag, judge, settings_for
from poch_conformance.cli.outputs import add_output_flags

if TYPE_CHECKING:
    from poch_conformance.referee.result import Result


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "poch replay PATH... [flags] (-- COMMAND... | --url URL)"
    about = "a saved game or a game record, or a folder of them"
    parser.add_argument("paths", metavar="PATH", nargs="+", help=about)
    about = "a rule set's name or file (default: those that the games name)"
    parser.add_argument("--rules", metavar="R", help=about)
    add_engine_flags(parser)
    add_laws_flag(parser)
    add_output_flags(parser)


def run(args: argparse.Namespace) -> int:
    return judge(args, lambda: _replay(args))


def _replay(args: argparse.Namespace) -> "Result":
    from poch_conformance.ci.engine_settings import ENGINE_KEYS
    from poch_conformance.ci.replays import replay_all, saved_games
    from poch_conformance.protocol.rulesets import read_rule_set

    settings = settings_for(args, (*ENGINE_KEYS, "properties"))
    rules = None if args.rules is None else read_rule_set(args.rules)
    games = saved_games(args.paths)
    return replay_all(settings.address.connect, games, rules, settings.properties)
