"""Rates taken in this process: the reference, and another card library.

A decision is one player's move, chosen uniformly from the legal ones, with the least bet for a
bet. Setting up and dealing are timed but not counted. Imports and start-up are not timed.
"""

from collections.abc import Iterator
from importlib import import_module
from itertools import islice
from random import Random
from time import perf_counter

from poch_ref import Bet, Bets, Game, Move, RuleSet, deal, legal_moves, make_move, new_game

SEATS = 4

Work = Iterator[object]  # without end; each step does one unit

_STEPS_BETWEEN_LOOKS = 100


def per_second(work: Work, seconds: float) -> float:
    next(work)
    done, start = 0, perf_counter()
    while not done or perf_counter() - start < seconds:
        done += len(list(islice(work, _STEPS_BETWEEN_LOOKS)))
    return done / (perf_counter() - start)


def random_move(game: Game, random: Random) -> Move:
    move = random.choice(legal_moves(game))
    return Bet(move.least) if isinstance(move, Bets) else move


def reference_decisions(rules: RuleSet) -> Work:
    random = Random(0)
    while True:
        game = new_game(rules, SEATS)
        while game.phase != "over":
            game = deal(game, random.sample(game.pack, len(game.pack)))
            while (seat := game.turn) is not None:
                game = make_move(game, seat, random_move(game, random))
                yield None


def rlcard_decisions() -> Work:
    """Limit hold'em for two, through `env.step`."""
    random, table = Random(0), import_module("rlcard").make("limit-holdem", config={"seed": 0})
    while True:
        view = table.reset()[0]
        while not table.is_over():
            view = table.step(random.choice(list(view["legal_actions"])))[0]
            yield None
