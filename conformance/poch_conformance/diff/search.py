"""Searches for the shortest games in which two sides part."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random

import attrs

from poch_conformance.diff.lockstep import Divergence, GameEnded, Lockstep, Side
from poch_conformance.generate.scenarios import Scenario
from poch_conformance.identify.driver import StudyDriver
from poch_conformance.identify.rule_set_space import NO_LIMIT, Space, spans
from poch_conformance.identify.search import LONG_GAME, scenario_for
from poch_conformance.live.session import OutOfRequests
from poch_conformance.protocol.link import GameLost

_SMALLER_TRIES = 12  # games like the one that gave a new shortest
_PATIENCE = 200  # requests for which to go on once the sides have parted, where one kind will do
_FRUITLESS_GAMES = 300  # in a row without one deal in common
_CHIPS_PER_ROUND = 40


class DivergenceSearch:
    """`shortest` holds a divergence for each kind that `kind_of` names; None drops one."""

    def __init__(
        self, sides: tuple[Side, Side], random: Random, kind_of: Callable[[Divergence], str | None]
    ) -> None:
        self.lockstep, self._random, self._kind_of = Lockstep(sides, random), random, kind_of
        self.shortest: dict[str, Divergence] = {}
        self._driver = StudyDriver(
            self.lockstep.leader, self.lockstep.ask, self._doubt, self.lockstep.can
        )
        stake, self._rounds = self._beyond("max_stake", 0), self._beyond("rounds", LONG_GAME)
        self._driver.stake = max(self._driver.stake, stake)
        self._driver.chips = max(self._driver.chips, 2 * stake + _CHIPS_PER_ROUND * self._rounds)

    def _doubt(self) -> Space:
        first, second = (side.subject.learner.space for side in self.lockstep.sides)
        return first | second

    def _beyond(self, name: str, otherwise: int) -> int:
        """A number past the lower of the sides' limits, if one has a limit."""
        limit = min(spans(side.subject.learner.space, name)[-1][1] for side in self.lockstep.sides)
        return otherwise if limit == NO_LIMIT else limit + 1

    def sizes(self) -> list[int]:
        first, second = (side.subject.safe_sizes() for side in self.lockstep.sides)
        return [size for size in first if size in second]

    def run(self, names: Sequence[str | None], requests: int, *, one_kind: bool = False) -> None:
        """Play for these settings in turn (None: for anything), with so many more requests."""
        link, lockstep, random = self.lockstep.leader.link, self.lockstep, self._random
        spent, last, fruitless = [0] * len(names), link.sent + requests, 0
        with suppress(OutOfRequests):
            while link.sent < last and fruitless < _FRUITLESS_GAMES and (sizes := self.sizes()):
                turn, sent, deals = spent.index(min(spent)), link.sent, lockstep.deals
                if "rank" in lockstep.can and not one_kind and random.random() < 0.1:
                    with suppress(GameEnded, GameLost):
                        self._driver.compare_hands(random.choice(sizes), random)
                scenario = scenario_for(names[turn], sizes, lockstep.can, self._rounds, random)
                if self._play(scenario):
                    self._try_smaller(scenario, sizes[0], link.sent + _PATIENCE)
                    last = min(last, link.sent + _PATIENCE) if one_kind else last
                spent[turn] += link.sent - sent
                fruitless = fruitless + 1 if lockstep.deals == deals else 0
        self.collect()

    def _try_smaller(self, scenario: Scenario, players: int, last: int) -> None:
        for _ in range(_SMALLER_TRIES):
            if self.lockstep.leader.link.sent < last:
                dealer, seed = self._random.randrange(players), self._random.getrandbits(32)
                self._play(attrs.evolve(scenario, players=players, dealer=dealer, seed=seed))

    def _play(self, scenario: Scenario) -> bool:
        with suppress(GameEnded, GameLost):
            self._driver.play(scenario)
        return self.collect()

    def collect(self) -> bool:
        """Sort the new divergences. True if one is the shortest of its kind."""
        shorter = False
        while self.lockstep.divergences:
            divergence = self.lockstep.divergences.pop()
            kind = self._kind_of(divergence)
            if kind and (kind not in self.shortest or divergence.size < self.shortest[kind].size):
                self.shortest[kind], shorter = divergence, True
        return shorter
