"""Bets that the rules forbid, drawn from every number on the table."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from random import Random

from poch_conformance.generate.illegal_moves import Probe
from poch_conformance.protocol.messages import MoveRequest
from poch_ref import Game
from poch_ref.limits import ceilings, lacks_set, means
from poch_ref.state import Betting, ante_cost

Objection = Callable[[Game, MoveRequest], str | None]  # the rule against a move

_LARGEST = 2**31 - 1  # 9.11
_EXACT = 4  # a number itself is worth this many of its neighbours
_OWN = 4  # and one of the seat's own this many of the others


def position(game: Game, betting: Betting) -> Hashable:
    """What an engine is likely to look at when it decides whether a bet is allowed."""
    seat, highest = betting.turn, max(betting.stakes)
    spare = max(-1, min(means(game, betting, seat) - highest, 1))
    staked = (highest > 0) + (betting.stakes[seat] > 0)
    return spare, staked, betting.last_word, lacks_set(game, seat)


def _own_numbers(game: Game, betting: Betting) -> Iterator[tuple[str, int]]:
    seat, highest = betting.turn, max(betting.stakes)
    yield "nothing", 0
    yield "its stack", game.stacks[seat]
    yield "its stake", betting.stakes[seat]
    yield "its stack and stake", means(game, betting, seat)
    yield "the highest stake", highest
    yield "the cost of a call", highest - betting.stakes[seat]
    yield "its stack and the highest stake", game.stacks[seat] + highest
    for most, (rule, _) in ceilings(game, betting):
        yield f"the limit of {rule}", most
        yield f"the limit of {rule} and its stake", most + betting.stakes[seat]
        yield f"the limit of {rule} and the highest stake", most + highest


def _other_numbers(game: Game, betting: Betting) -> Iterator[tuple[str, int]]:
    for seat in range(game.table.players):
        if seat != betting.turn:
            whose = "a rival's" if seat in betting.still_in else "a passed seat's"
            yield f"{whose} stack", game.stacks[seat]
            yield f"{whose} stake", betting.stakes[seat]
            yield f"{whose} stack and stake", means(game, betting, seat)
    for pool, chips in game.pools.items():
        yield "the stake pool" if pool == game.table.board.stake_pool else "another pool", chips
    yield "the ante", ante_cost(game.table)
    yield "its stack and the ante", game.stacks[betting.turn] + ante_cost(game.table)
    yield "all stakes", sum(betting.stakes)
    yield "all stacks", sum(game.stacks)
    yield "all pools", sum(game.pools.values())
    yield "all chips", sum(game.stacks) + sum(game.pools.values())


class IllegalAmounts:
    """Spreads the tries evenly over the kinds of amount, in each kind of position."""

    def __init__(self, objection: Objection) -> None:
        self._objection = objection
        self._tried = Counter[Hashable]()

    def least_tried(self, game: Game, betting: Betting, random: Random) -> Iterator[Probe]:
        """The illegal bets, the most novel first. Each counts as tried once it is taken."""
        place, seat = position(game, betting), betting.turn
        kinds = defaultdict[int, dict[Hashable, int]](dict)  # of each amount, with their weights
        for numbers, weight in ((_own_numbers, _OWN), (_other_numbers, 1)):
            for name, number in numbers(game, betting):
                for offset in (0, -1, 1):
                    kinds[number + offset][name, offset] = weight * (1 if offset else _EXACT)
        rules = {
            amount: rule
            for amount in random.sample(list(kinds), len(kinds))
            if abs(amount) <= _LARGEST
            and (rule := self._objection(game, MoveRequest(seat, f"bet {amount}")))
        }

        def key(amount: int, kind: Hashable) -> Hashable:
            return place, kind, rules[amount], amount > 0

        def novelty(amount: int) -> float:
            weights = kinds[amount].items()
            return max(n / (1 + self._tried[key(amount, kind)]) ** 3 for kind, n in weights)

        while rules:
            amount = max(rules, key=novelty)
            self._tried.update(key(amount, kind) for kind in kinds[amount])
            yield Probe(f"an amount against {rules.pop(amount)}", seat, f"bet {amount}")
