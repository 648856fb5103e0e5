"""Play a game in the terminal, against computer players."""

import argparse
import io
import random
import signal
import sys
from typing import TYPE_CHECKING

from poch_conformance.errors import InputError

if TYPE_CHECKING:
    from poch_conformance.protocol.messages import NewRequest

_MOST_CHIPS = 1_000_000
_SEEDS = 2**31


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--rules", metavar="R", default="boxed", help="a rule set's name or file (default: boxed)")
    add("--players", metavar="N", type=int, default=4, help="seats at the table (default: 4)")
    add("--humans", metavar="N", type=int, default=1, help="people, from seat 0 on (default: 1)")
    add("--rounds", metavar="N", type=int, help="end the game after so many rounds")
    add("--chips", metavar="N", type=int, help="each seat's chips at the start")
    add("--seed", metavar="N", type=int, help="deal the same cards again")
    add("--german", action="store_true", help="show the cards by their German names")
    add("--save", metavar="FILE", help="save the game as a transcript, finished or not")


def run(args: argparse.Namespace) -> int:
    """Play until the game ends or the people leave, and save it either way."""
    from poch_conformance.cli.outputs import require_writable_outputs
    from poch_conformance.play.names import german_names
    from poch_conformance.play.people import Leave, People
    from poch_conformance.play.screen import Screen
    from poch_conformance.play.session import PlaySession
    from poch_conformance.protocol.rulesets import describe
    from poch_conformance.protocol.transcript import write_transcript
    from poch_conformance.report.console import Console
    from poch_conformance.report.words import ENGLISH, seats

    request = _new_game(args)
    session, console = PlaySession(request), Console(sys.stdout)
    require_writable_outputs(args)
    table, humans = session.game.table, range(args.humans)
    screen = Screen(console, german_names(table.pack) if args.german else ENGLISH)
    you = f" You play {seats(humans)}. Type help at any turn." if humans else ""
    title = f"Poch: {describe(table.rules)}; {table.players} players; seed {request.seed}.{you}"
    console.paragraph(title, indent=0)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    endings = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    handlers = {ending: signal.signal(ending, signal.default_int_handler) for ending in endings}
    try:
        session.play(People(humans, screen, sys.stdin or io.StringIO()))
    except (Leave, KeyboardInterrupt):
        console.write("\nThe game is left unfinished.")
    finally:
        if args.save is not None:
            write_transcript(args.save, session.exchanges)
        for ending, handler in handlers.items():
            signal.signal(ending, handler)
    if args.save is not None:
        console.write(f"Saved as {args.save}.")
    return 0


def _new_game(args: argparse.Namespace) -> "NewRequest":
    import attrs

    from poch_conformance.protocol.messages import NewRequest
    from poch_conformance.protocol.rulesets import read_rule_set, rules_to_json
    from poch_ref.setup import PLAYERS

    rules = read_rule_set(args.rules)
    limits = {
        "players": PLAYERS[rules.base],
        "humans": range(args.players + 1),
        "rounds": range(1, _SEEDS),
        "chips": range(1, _MOST_CHIPS + 1),
        "seed": range(_SEEDS),
    }
    for name, allowed in limits.items():
        if (value := getattr(args, name)) is not None and value not in allowed:
            raise InputError(
                f"--{name} is {value}, but must be {allowed[0]} to {allowed[-1]} here."
            )
    rules = attrs.evolve(rules, rounds=args.rounds or rules.rounds)
    if rules.debt and not rules.rounds and not args.humans:
        raise InputError("Under debt only a round limit ends the game (rule 7.1): give --rounds.")
    return NewRequest(
        args.players,
        rules_to_json(rules),
        seed=random.randrange(1_000_000) if args.seed is None else args.seed,
        stacks=args.chips and (args.chips,) * args.players,
        dealer=args.players - 1,
    )
