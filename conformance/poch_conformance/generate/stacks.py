"""Stacks and pools built to reach the limits: short, exactly enough, one too few."""

from functools import lru_cache
from itertools import chain
from random import Random

import attrs

from poch_conformance.misreadings.played_rules import is_broke, new_game
from poch_ref import Game, RuleSet
from poch_ref.equipment import BOARDS
from poch_ref.state import ante_cost

STACKS = ("own", "tiny", "steps", "one_short", "below_ante", "modest", "rich", "huge")
POOLS = ("empty", "carried", "one_full")

_MOST_TRIED = 1000


def least_stack(game: Game) -> int:
    """The fewest chips with which a seat at this table is not broke; under `debt`, none."""
    usual = sorted({0, 1, 2, *range(ante_cost(game.table) - 1, ante_cost(game.table) + 3), 9})
    tried = chain(usual, range(min(max(game.stacks), _MOST_TRIED)))  # for a user's reading
    tables = (attrs.evolve(game, stacks=(chips,) * len(game.stacks)) for chips in tried)
    return next((each for each in tables if not is_broke(each, 0)), game).stacks[0]


@lru_cache(256)
def _ante_and_least(rules: RuleSet, players: int) -> tuple[int, int]:
    game = new_game(rules, players)
    return ante_cost(game.table), least_stack(game)


def build_stacks(
    rules: RuleSet, players: int, theme: str, random: Random
) -> tuple[int, ...] | None:
    """None leaves the stacks to the engine."""
    (ante, least), seats = _ante_and_least(rules, players), range(players)
    match theme:
        case "tiny":
            stacks = [ante + random.choice([0, 0, 1, 1, 2, 3, 4, 6]) for _ in seats]
        case "steps":
            stacks = [ante + 1 + step * random.randint(1, 3) for step in seats]
        case "one_short":
            stacks = [ante + random.randint(0, 4), *(random.randint(25, 60) for _ in seats[1:])]
        case "below_ante":
            stacks = [random.randint(-4, ante), *(random.randint(-2, 3 * ante) for _ in seats[1:])]
        case "modest":
            stacks = [random.randint(ante, 3 * ante + players) for _ in seats]
        case "rich":
            stacks = [random.randint(200, 300) for _ in seats]
        case "huge":  # past 16 bits, yet few enough for an engine that counts through its bets
            stacks = [random.choice([1_000, 33_000, 66_000]) + random.randrange(99) for _ in seats]
        case "dwindling":  # for a round or two
            stacks = [ante * random.randint(1, 2) + random.randrange(ante) for _ in seats]
        case "ample":  # enough for a very long betting or game
            stacks = [random.randint(2000, 2100) for _ in seats]
        case "levels":  # several seats share the top, so that upper layers have ties
            span = min(3 * players, rules.max_stake or 3 * players)
            top = ante + random.randint(min(3, span), span)
            stacks = [min(top, ante + random.randint(1, span * 4 // 3)) for _ in seats]
        case _:
            return None
    random.shuffle(stacks)
    return tuple(stacks if rules.debt else (max(each, least) for each in stacks))


def build_pools(rules: RuleSet, theme: str, random: Random) -> dict[str, int] | None:
    pools = BOARDS[rules.board].ante_pools
    if theme == "carried":
        return {pool: random.randint(1, 13) for pool in pools if random.random() < 0.7} or None
    if theme == "vast":  # past what a single-precision number holds
        return {BOARDS[rules.board].stake_pool: random.randrange(10**8, 10**9)}
    if theme == "one_full":
        return {random.choice(pools): random.choice([1, 25, 101, 300])}
    return None
