"""Finds games that tell two ways of playing apart, by rehearsing them on the reference."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import cycle, islice
from random import Random

import attrs

from poch_conformance.generate.rehearsal import Rehearsal, Steps
from poch_conformance.generate.situations import directed_situations
from poch_conformance.misreadings.played_rules import new_game
from poch_conformance.misreadings.rewire import UNPLAYABLE
from poch_conformance.options.combinations import table_sizes
from poch_conformance.protocol.messages import ABILITIES, DealRequest, Dealt, Exchange, NewRequest
from poch_conformance.protocol.notation import state_of
from poch_conformance.referee.passages import DealPassage, Passage
from poch_ref import RuleSet

_GAMES_TRIED = 150
_GAMES_FOR_A_RIVAL = 6  # an explanation that is only nearly right may well fit one
_MOST_ROUNDS = 3


def splitting_games(
    rules: RuleSet, rivals: Iterable[RuleSet], sizes: Sequence[int] = ()
) -> Iterator[Steps]:
    """For each rival that plays any of the games otherwise, the first few such games by `rules`."""
    for rival in rivals:
        games = _rehearsed(rules, tuple(sizes or table_sizes(rules)))
        differing = (game for game, passages in games if not all(p.fits(rival) for p in passages))
        yield from islice(differing, _GAMES_FOR_A_RIVAL)


@lru_cache(2)
def _rehearsed(rules: RuleSet, sizes: tuple[int, ...]) -> list[tuple[Steps, list[Passage]]]:
    games, random, rehearsal = [], Random(0), Rehearsal(rules)
    situations = directed_situations(rules, frozenset(ABILITIES), list(sizes)).values()
    for situation in islice(cycle(situations), _GAMES_TRIED if sizes else 0):
        scenario = situation.scenario(sizes, random)
        with suppress(*UNPLAYABLE):  # a misreading may lead where no rule does
            rehearsal.play(attrs.evolve(scenario, rounds=min(scenario.rounds, _MOST_ROUNDS)))
            games.append((rehearsal.steps, _passages(rules, rehearsal.steps)))
    return games


def _passages(rules: RuleSet, steps: Steps) -> list[Passage]:
    """The table's own set-up, the first cards, and the play, as an engine would show them."""
    start, exchanges = steps[0].game, []
    dealer = start.round.dealer
    for step in steps[1:]:
        request, state = step.request, state_of(step.game, step.moves)
        if isinstance(request, DealRequest):
            dealt = Dealt(dealer, request.hands or (), request.turned or "", state)
            exchanges.append(Exchange(request, dealt))
        else:
            exchanges.append(Exchange(request, state))
        dealer = step.game.round.dealer
    players = start.table.players
    set_up = Exchange(NewRequest(players), state_of(new_game(rules, players)))
    return [
        Passage(rules, (), (set_up,)),
        DealPassage(rules, (start,), (exchanges[0],)),
        Passage(rules, (start,), tuple(exchanges)),
    ]
