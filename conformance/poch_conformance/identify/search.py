"""Questions a live engine until every setting is settled, or the requests are spent."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from random import Random

import attrs

from poch_conformance.generate.scenarios import SHUFFLED, Scenario
from poch_conformance.identify import rule_set_space as spaces
from poch_conformance.identify.driver import StudyDriver
from poch_conformance.identify.effects import effects_in, has_one_effect
from poch_conformance.identify.rule_set_space import LIMITS, NO_LIMIT, SETTINGS, Space
from poch_conformance.identify.subject import Subject, nearest
from poch_conformance.identify.symbolic_table import seating
from poch_conformance.options import telling_games as games
from poch_conformance.options.records import RECORDS
from poch_conformance.protocol.link import GameLost

LONG_GAME = 50  # rounds
_CONFIRMING_REQUESTS = 2000
_GAMES_BEFORE_OTHER_TABLES = 12
_MISMATCHES_TO_REVIEW = 3
_SET_UPS_ENOUGH = 30  # no number of them tells a fixed stack from one that 1.8 leaves free


def without_far_limits(space: Space, names: Sequence[str] = LIMITS) -> Space:
    """The space with no limit at all, wherever one has only been bounded from below."""
    for name in names:
        found = spaces.spans(space, name)
        if found[-1][1] == NO_LIMIT and found[0][0] > 1:
            space &= spaces.within(name, NO_LIMIT, NO_LIMIT)
    return space


@lru_cache(256)
def open_settings(space: Space, sizes: tuple[int, ...]) -> tuple[str, ...]:
    """The settings whose remaining values do not all play alike."""
    names = (name for name in SETTINGS if name not in spaces.agreed(space))
    return tuple(name for name in names if not has_one_effect(effects_in(space, name, sizes)))


class Questioning:
    """Plays for the open setting that has had the fewest requests, then confirms the result."""

    def __init__(self, subject: Subject, random: Random) -> None:
        self._subject, self._random = subject, random
        self._driver = StudyDriver(subject, subject.ask, lambda: subject.learner.space, subject.can)
        self._spent, self._tries = Counter[str | None](), Counter[str | None]()
        self._offered: set[int] = set()

    def run(self, progress: Callable[[str], None] = lambda _: None) -> None:
        subject = self._subject
        while sizes := self._sizes():
            names: list[str | None] = [*self._questions()]
            if self._spent[None] < _CONFIRMING_REQUESTS and (not names or self._tries.total() > 30):
                names.append(None)
            if not names:
                learner = subject.learner
                subject.review()
                if subject.learner is learner:
                    return
                continue
            name, sent = min(names, key=self._spent.__getitem__), subject.link.sent
            progress(name or "confirming")
            ranks = name and RECORDS[name].ranks_hands
            with suppress(GameLost):
                if "rank" in subject.can and (ranks or self._random.random() < 0.03):
                    self._driver.compare_hands(self._random.choice(sizes), self._random)
                self._driver.play(scenario_for(name, sizes, subject.can, LONG_GAME, self._random))
            self._spent[name] += subject.link.sent - sent
            self._tries[name] += 1
            subject.review(_MISMATCHES_TO_REVIEW)

    def _sizes(self) -> list[int]:
        """The safe tables; but once, each other that the engine offers and a rule set allows."""
        subject, safe = self._subject, self._subject.safe_sizes()
        if safe and self._tries.total() < _GAMES_BEFORE_OTHER_TABLES:
            return safe
        space, untried = subject.learner.space, set(subject.sizes) - {*safe, *self._offered}
        if not (others := sorted(size for size in untried if space & seating(size))):
            return safe
        likeliest = space & spaces.having({"base": nearest(space).base})
        size = min(others, key=lambda size: not likeliest & seating(size))
        self._offered.add(size)
        return [size]

    def _questions(self) -> list[str]:
        space, loose = self._subject.learner.space, self._subject.learner.loose
        given_up = [  # no game shows that there is no limit
            name
            for name, record in RECORDS.items()
            if (far := record.limit)
            and (spaces.spans(space, name)[0][0] > far[0] or self._tries[name] >= far[1])
        ]
        names = open_settings(without_far_limits(space, given_up), usable_sizes(self._subject))
        seen_often = ["start_chips"] * (self._tries["start_chips"] >= _SET_UPS_ENOUGH)
        return [name for name in names if name not in (*loose, *seen_often)]


def usable_sizes(subject: Subject) -> tuple[int, ...]:
    """The tables that the engine may seat, as far as is known."""
    return tuple(size for size in subject.sizes if subject.learner.space & seating(size))


def scenario_for(
    name: str | None, sizes: Sequence[int], can: frozenset[str], rounds: int, random: Random
) -> Scenario:
    """A game for this setting, or for none in particular. A long game has `rounds` rounds."""
    situation = random.choice(RECORDS[name].telling_games if name else games.ANYTHING)
    short = name and RECORDS[name].needs_short_stacks
    if "stacks" not in can and (short or situation is games.ENDINGS):
        situation = games.LOSING
    if name == "rounds" or (name == "leftover" and random.random() < 0.2):
        situation = attrs.evolve(games.LONG_GAMES, rounds=(rounds,), smallest_table=0.8)
    elif situation is not games.LOSING and random.random() < (0.8 if name == "max_stake" else 0.4):
        sizes = sizes[::-1]  # small hands, many hands and long laps need a large table
    scenario = situation.scenario(sizes, random)
    if "deal" in can and "dealer" not in can and scenario.cards != (SHUFFLED,):
        return attrs.evolve(scenario, rounds=scenario.rounds + random.choice([0, 0, 1, 4]))
    return scenario
