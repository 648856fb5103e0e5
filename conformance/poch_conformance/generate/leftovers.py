"""Games that show what an engine sets up itself, and what it keeps from earlier play."""

from collections.abc import Iterator, Sequence
from itertools import combinations, cycle
from random import Random

import attrs

from poch_conformance.generate.scenarios import SHUFFLED, Scenario, Situation, Until

_LEFT_OUT: dict[str, dict[str, object]] = {  # how a scenario leaves each thing to the engine
    "dealer": {"dealer": None},
    "stacks": {"stacks": "own"},
    "pools": {"pools": "empty"},
    "deal": {"cards": (SHUFFLED,)},
    "seed": {"sends_seed": False},
}
_PLAIN = ("dealer", "stacks", "pools", "deal")
_BREAKS: tuple[tuple[Until, int], ...] = (  # how far a game is played, and for how many turns more
    ("sweepstake", 2),
    ("deal", 1),
    ("betting", 2),
    ("sweepstake", 3),
    ("end", 0),
    ("deal", 2),
    ("sweepstake", 5),
)
_WILD = ("all_in", "all_in", "war", "bluff", "mixed", "edge")  # these leave stakes, folds, all-ins

_UNTIDY = Situation(0, ("long_suits",), _WILD, ("steps", "modest", "one_short"), ("carried",))
_AFTERWARDS = Situation(
    0,
    cards=("long_suits", "sets", "claims"),
    styles=("showdown", "showdown", "mixed"),
    stacks=("modest", "rich"),
    pools=("carried",),
    rounds=(1, 1, 1, 2),
    until=("betting", "end"),
)
_TWO_ROUNDS = Situation(
    0,
    cards=("sets", "twins", "claims", "long_suits"),
    styles=("showdown", "showdown", "mixed", "late"),
    stacks=("rich", "own", "modest"),
    rounds=(2,),
    until=("betting", "betting", "end"),
    probing=(0, 0, 0.1),
)


def games_after_games(sizes: Sequence[int], random: Random) -> Iterator[tuple[Scenario, ...]]:
    """Pairs: a game that is broken off, and one that leaves some or all of its set-up out.

    A plain game comes before them all, to show how the engine plays with nothing to remember.
    """
    plain = _leaving_out(_AFTERWARDS.scenario(sizes, random), _PLAIN)
    plain = attrs.evolve(plain, players=sizes[0], rounds=1, until="betting")
    yield plain, _broken_off(plain.players, "deal", 0, random), plain
    for (until, turns), left_out in zip(cycle(_BREAKS), _choices(random)):
        if not sizes:
            return
        after = _leaving_out(_AFTERWARDS.scenario(sizes, random), left_out)
        players = after.players if random.random() < 0.65 else random.choice(sizes)
        yield _broken_off(players, until, turns, random), after


def _choices(random: Random) -> Iterator[Sequence[str]]:
    """What to leave out: everything, each thing alone, and then every mixture."""
    mixtures = [each for size in (2, 3, 4) for each in combinations(_LEFT_OUT, size)]
    random.shuffle(mixtures)
    for number, choice in enumerate(cycle([(*_LEFT_OUT,), *combinations(_LEFT_OUT, 1), *mixtures])):
        yield choice
        if "seed" in choice or number % 3 == 0:  # a game without a seed ends after its deal
            yield _PLAIN


def _broken_off(players: int, until: Until, turns: int, random: Random) -> Scenario:
    return attrs.evolve(_UNTIDY.scenario([players], random), until=until, breaks_off=turns)


def _leaving_out(scenario: Scenario, names: Sequence[str]) -> Scenario:
    changes = {field: value for name in names for field, value in _LEFT_OUT[name].items()}
    return attrs.evolve(scenario, **changes)  # type: ignore[arg-type]


def rounds_after_rounds(sizes: Sequence[int], random: Random) -> Iterator[tuple[Scenario, ...]]:
    """A short round with wild betting, and then one in which any trace of it would show."""
    while sizes:
        game = _TWO_ROUNDS.scenario(sizes, random)
        cards, styles = ("long_suits", game.cards[0]), (random.choice(_WILD), game.styles[0])
        yield (attrs.evolve(game, cards=cards, styles=styles),)


def varied(scenario: Scenario, random: Random) -> Scenario:
    """The scenario, with what it can spare put to use: its first dealer, and where it stops."""
    # Without a known dealer, the first round's cards cannot be supplied (9.11).
    if random.random() < (0.5 if scenario.shuffles_first else 0.25 * (scenario.rounds > 1)):
        scenario = attrs.evolve(scenario, dealer=None)
    if not scenario.shuffles_first and random.random() < 0.15:
        scenario = attrs.evolve(scenario, breaks_off=random.randint(1, 3))
    return scenario
