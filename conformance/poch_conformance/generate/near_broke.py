"""Games that end with chosen stacks: a seat exactly at a limit, or a whole table at an extreme.

The game is rehearsed on the reference to learn what each seat wins or loses, and the stacks are
then set to match.
"""

from collections.abc import Callable, Iterator
from itertools import cycle
from operator import sub
from random import Random

import attrs

from poch_conformance.generate.game_script import Action, GameScript
from poch_conformance.generate.offer import Offer
from poch_conformance.generate.rehearsal import Rehearsal, action_of
from poch_conformance.generate.scenarios import Situation
from poch_conformance.generate.stacks import least_stack
from poch_conformance.protocol.messages import DealRequest, NewRequest
from poch_ref import Game
from poch_ref.state import ante_cost

NEEDS = frozenset(["deal", "dealer", "stacks"])

_CARDS = ("long_suits", "long_suits", "long_suits", "no_prizes")
_ROUND = Situation(0, _CARDS, ("quiet", "showdown", "bluff"), ("rich",), ("empty",))
_ONE_WINNER = attrs.evolve(_ROUND, cards=("long_suits", "no_prizes"), styles=("quiet", "showdown"))
_EXTREMES = ("one has all", "equal leaders", "large", "all equal", "nothing", "close leaders")
_EXTREMES_OF_DEBT = ("all in debt", "nothing", "equal in debt", *_EXTREMES)
_MOST_ROUNDS = 30  # that are played to reach the round limit
_REHEARSALS = 4  # of one round, to find one in which few seats gain
_PAST_16_BITS = 66_000


def games_on_the_brink(offer: Offer, random: Random) -> Iterator[GameScript]:
    """Each is one round and, if the game goes on, the next deal or the whole next round."""
    rehearsal = Rehearsal(offer.rules, eager=True)
    while offer.sizes:
        rehearsal.play(_ROUND.scenario(offer.sizes, random))
        first, *steps = rehearsal.steps
        game = first.game
        stacks = _stacks(game, list(map(sub, steps[-1].game.stacks, game.stacks)), random)
        new = NewRequest(game.table.players, stacks=stacks, dealer=game.round.dealer)
        following = [Action("deal", DealRequest())] * random.choice([1, 1, 1, 2])
        yield GameScript(new, (*map(action_of, steps), *following))


def _stacks(game: Game, gains: list[int], random: Random) -> tuple[int, ...]:
    """One seat ends at a limit; each other one may too, or end level with the rest."""
    ante, least = ante_cost(game.table), least_stack(game)
    limits = [-1, 0, 0, 1, ante - 1, ante - 1, ante, ante, ante + 1, ante + 2]
    poorest, level = gains.index(min(gains)), max(gains) + ante + random.randint(5, 20)
    ends = [
        random.choice(limits)
        if seat == poorest or random.random() < 0.2
        else level + random.choice([0, 0, 1, 5])
        for seat in range(len(gains))
    ]
    return tuple(max(end - gain, least) for end, gain in zip(ends, gains, strict=True))


def extreme_endings(
    offer: Offer, random: Random, takes_large: Callable[[], bool]
) -> Iterator[GameScript]:
    """Each extreme in turn. The game ends because a seat is broke, or at the round limit."""
    rules, rehearsal = offer.rules, Rehearsal(offer.rules, eager=True)
    for extreme in cycle(_EXTREMES_OF_DEBT if rules.debt else _EXTREMES):
        if not offer.sizes:
            return
        to_limit = 0 < rules.rounds <= _MOST_ROUNDS and (
            rules.debt or random.random() * rules.rounds < 1
        )
        situation = attrs.evolve(_ONE_WINNER, rounds=(rules.rounds if to_limit else 1,))
        scenario, tried = situation.scenario(offer.sizes, random), []
        for _ in range(_REHEARSALS if extreme == "one has all" and not to_limit else 1):
            rehearsal.play(attrs.evolve(scenario, seed=random.getrandbits(32)))
            played = rehearsal.steps
            tried.append((list(map(sub, played[-1].game.stacks, played[0].game.stacks)), played))
        gains, (first, *steps) = min(tried, key=lambda each: sorted(each[0])[-2])
        game, least = first.game, least_stack(first.game)
        top = max(gains) + ante_cost(game.table) * situation.rounds[0] + random.randint(5, 20)
        top += _PAST_16_BITS * (extreme == "large" and takes_large())
        ends = _extreme_ends(extreme, gains, top, random)
        if not to_limit and not rules.debt:
            ends[gains.index(min(gains))] = 0  # so that the game ends
        stacks = tuple(s if rules.debt else max(s, least) for s in map(sub, ends, gains))
        new = NewRequest(game.table.players, stacks=stacks, dealer=game.round.dealer)
        yield GameScript(new, (*map(action_of, steps), Action("deal", DealRequest())))


def _extreme_ends(extreme: str, gains: list[int], top: int, random: Random) -> list[int]:
    """The last stacks. `top` is more than any seat needs in order to play as it was rehearsed."""
    others = range(len(gains) - 2)
    match extreme:
        case "one has all":
            return [top if gain == max(gains) else 0 for gain in gains]
        case "all equal":
            return [top] * len(gains)
        case "nothing":
            ends = [0, 0, *(random.choice([0, 1, -1]) for _ in others)]
        case "all in debt":
            ends = [-1, -2, *(-random.randint(2, top) for _ in others)]
        case "equal in debt":
            ends = [-top, -top, *(-top - random.randrange(3) for _ in others)]
        case "equal leaders":
            ends = [top + 3, top + 3, *(top + random.randrange(3) for _ in others)]
        case _:  # two close leaders; if they are large, a third that 16 bits would put first
            ends = [top + 1, top, *(min(top, _PAST_16_BITS // 2 - 1000) - 1 for _ in others)]
    return random.sample(ends, len(ends))
