"""A difference: one way in which an engine may play otherwise, that the suite can name.

It is another value of an option, or a misreading from the catalogue. Applied to a rule set, it
gives another rule set, so `RuleSet` is the one type for a way to play.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import attrs

from poch_conformance.misreadings.misreading import Misreading, known_misreadings
from poch_conformance.misreadings.played_rules import (
    differences_between,
    misreadings_in,
    with_misreadings,
)
from poch_conformance.misreadings.rewire import Logic
from poch_conformance.options.combinations import is_valid
from poch_conformance.options.records import RECORDS, values_of
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.notation import LARGEST_NUMBER, move_set
from poch_conformance.protocol.rulesets import Value, changed_options
from poch_conformance.protocol.states import state_in
from poch_conformance.referee.evidence import Deviation
from poch_conformance.referee.partings import WrongMove, WrongState
from poch_conformance.referee.passages import Passage
from poch_conformance.spec.rules import applicable
from poch_ref import RuleSet
from poch_ref.options import LEAST, OPTIONS

_LONGEST_GAME = 120  # exchanges, to be tried from its start


class Difference(NamedTuple):
    """`name` is a misreading's id, or an option's name."""

    name: str
    value: Value | None = None

    def __str__(self) -> str:
        return self.name if self.value is None else f"{self.name} = {str(self.value).lower()}"

    @property
    def misreading(self) -> Misreading | None:
        return None if self.name in OPTIONS else known_misreadings()[self.name]

    def rule(self, rules: RuleSet) -> str:
        """The one that it breaks, in an engine that was asked for these rules."""
        if self.misreading:
            return self.misreading.rule
        named = RECORDS[self.name].rules
        return next((rule for rule in named if rule in applicable(rules)), named[0])

    def applied_to(self, rules: RuleSet) -> RuleSet:
        """A misreading that they have already is taken back."""
        if self.misreading is None:
            change: dict[str, Any] = {self.name: self.value}
            return attrs.evolve(rules, **change)
        made = misreadings_in(rules)
        others = [each for each in made if each is not self.misreading]
        return with_misreadings(rules, others if others != made else [*made, self.misreading])


def applied(differences: Iterable[Difference], rules: RuleSet) -> RuleSet:
    for each in differences:
        rules = each.applied_to(rules)
    return rules


def differences_of(asked: RuleSet, played: RuleSet) -> list[Difference]:
    names = differences_between(asked, played)
    return [Difference(name, getattr(played, name) if name in OPTIONS else None) for name in names]


def go_together(rules: RuleSet) -> bool:
    """Whether some table can play these options (1.12)."""
    return is_valid(rules.base, changed_options(rules))


def differences_near(rules: RuleSet, numbers: Iterable[int] = ()) -> Iterator[Difference]:
    """Every misreading of a rule that applies, then every other value of an option.

    A number is changed to the small ones, by one, and to each of `numbers`.
    """
    made = misreadings_in(rules)
    for each in known_misreadings().values():
        if each.rule in applicable(rules) or each in made:
            yield Difference(each.id)
    for name in OPTIONS:
        now, values = getattr(rules, name), values_of(name)
        if type(now) is int:
            values = (*values, *numbers, *((now - 1, now + 1) if now else ()))
            values = tuple(each for each in values if int(each) >= LEAST.get(name, 0))
        yield from (Difference(name, each) for each in dict.fromkeys(values) if each != now)


def explains(rules: RuleSet, deviation: Deviation, logic: Logic | None = None) -> bool:
    """Whether the reply is right by these rules. `logic` may stand in for theirs."""
    passage, opening = deviation.passage, deviation.opening
    if passage is None or passage.fits(rules, logic):
        return passage is not None
    # They may differ in what they remember from before the passage.
    in_play = isinstance(deviation.parting, WrongState | WrongMove)
    if not in_play or not opening or passage.points == (opening,):
        return False
    whole = Passage(rules, (opening,), deviation.game[1:])
    return len(deviation.game) <= _LONGEST_GAME and whole.fits(rules, logic)


def numbers_in(deviation: Deviation) -> set[int]:
    """Numbers that an option might be set to: a round, a stack, an ante, the highest bet."""
    (request, reply, _), start = deviation.game[-1], deviation.start
    if not (state := state_in(reply)):
        return set()
    if isinstance(request, msg.NewRequest) or not start:
        return {*state.stacks[:1]}
    numbers = {top for _, top in move_set(state.legal or ())[1] if top < LARGEST_NUMBER}
    if state.turn is None:
        numbers.add(start.round.number)
    if isinstance(reply, msg.Dealt):
        antes = state.pools.get("marriage", 0) - start.pools.get("marriage", 0)
        numbers.add(antes // len(start.round.seats))
    return numbers
