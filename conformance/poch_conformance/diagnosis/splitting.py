"""Finds games that tell two ways of playing apart, by rehearsing them on the reference."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, cycle, islice, zip_longest
from random import Random
from typing import NamedTuple

import attrs

from poch_conformance.generate.rehearsal import Rehearsal, Steps
from poch_conformance.generate.scenarios import Situation
from poch_conformance.generate.situations import directed_situations
from poch_conformance.misreadings.played_rules import new_game
from poch_conformance.misreadings.rewire import UNPLAYABLE
from poch_conformance.options.combinations import table_sizes
from poch_conformance.protocol.messages import ABILITIES, DealRequest, Dealt, Exchange, NewRequest
from poch_conformance.protocol.notation import state_of
from poch_conformance.referee.passages import DealPassage, Passage
from poch_ref import RuleSet

_GAMES_TRIED = 150
_GAMES_FOR_A_RIVAL = 16  # an explanation that is only nearly right may well fit a few
_MOST_ROUNDS = 3


class _Rehearsed(NamedTuple):
    situation: Situation
    steps: Steps
    passages: list[Passage]

    def splits(self, rival: RuleSet) -> bool:
        return not all(each.fits(rival) for each in self.passages)


def splitting_games(
    rules: RuleSet, rivals: Iterable[RuleSet], sizes: Sequence[int] = ()
) -> Iterator[Steps]:
    """Games by `rules` that a rival plays otherwise: one for each rival, then a second, and on."""
    tables = tuple(sizes or table_sizes(rules))
    each_in_turn = zip_longest(*(_splitting(rules, rival, tables) for rival in rivals))
    return (game.steps for games in each_in_turn for game in games if game)


def _splitting(rules: RuleSet, rival: RuleSet, sizes: tuple[int, ...]) -> Iterator[_Rehearsed]:
    """If the usual games have too few, more are made in the situations that gave those."""
    telling: list[Situation] = []
    games = chain(_usual_games(rules, sizes), _rehearsed(rules, sizes, cycle(telling), seed=1))
    for game in islice((each for each in games if each.splits(rival)), _GAMES_FOR_A_RIVAL):
        telling.append(game.situation)
        yield game


@lru_cache(2)
def _usual_games(rules: RuleSet, sizes: tuple[int, ...]) -> list[_Rehearsed]:
    situations = directed_situations(rules, frozenset(ABILITIES), list(sizes)).values()
    return list(_rehearsed(rules, sizes, cycle(situations), seed=0)) if sizes else []


def _rehearsed(
    rules: RuleSet, sizes: tuple[int, ...], situations: Iterator[Situation], seed: int
) -> Iterator[_Rehearsed]:
    random, rehearsal = Random(seed), Rehearsal(rules)
    for situation in islice(situations, _GAMES_TRIED):
        scenario = situation.scenario(sizes, random)
        with suppress(*UNPLAYABLE):  # a misreading may lead where no rule does
            rehearsal.play(attrs.evolve(scenario, rounds=min(scenario.rounds, _MOST_ROUNDS)))
            yield _Rehearsed(situation, rehearsal.steps, _passages(rules, rehearsal.steps))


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
