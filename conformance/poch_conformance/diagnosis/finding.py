"""A finding: one fault, with the wrong replies that are put down to it."""

from collections import Counter

import attrs

from poch_conformance.diagnosis.differences import Difference, applied, explains
from poch_conformance.diagnosis.repairs import suspects_of
from poch_conformance.referee.evidence import Deviation, size_of
from poch_conformance.referee.partings import BrokenLaw, Crash
from poch_ref import RuleSet

# An explanation is chosen among hundreds, so one of them may well fit a few rounds by chance.
ROUNDS_TO_PROVE = 5
EXAMINED = 48  # wrong replies, to find the rule that is to blame

Explanation = tuple[Difference, ...]  # several, if it takes them all to make the one fault


@attrs.define(eq=False)
class Finding:
    """`deviations` are the wrong replies that were kept, of `count`. They are wrong by `rules`.

    Each of the `explanations` makes them right, and contradicts no right reply that was kept.
    """

    rule: str
    rules: RuleSet | None
    deviations: list[Deviation]
    count: int
    checks: Counter[str]  # how often each rule was seen to hold
    governed_by: frozenset[str] = frozenset()
    consequences: list[Deviation] = attrs.Factory(list)  # others, that may merely follow from it
    smaller: list[Deviation] = attrs.Factory(list)  # the same fault, in games cut down from these
    explanations: list[Explanation] = attrs.Factory(list)  # the simplest first
    nearly: str | None = None  # the rule of a withdrawn difference that gives most of its replies
    are_alike: bool = True  # no game was found that tells the explanations apart
    foretold: int = 0  # further rounds, played later, that bore the first one out

    @property
    def examined(self) -> list[Deviation]:
        return list(dict.fromkeys([*self.smaller, *self.deviations]))[:EXAMINED]

    @property
    def marks(self) -> frozenset[str]:
        """What tells it from other faults under its rule: an explanation, crash or assertion."""
        if isinstance(parting := self.deviations[0].parting, Crash):
            return frozenset([parting.cause])
        if isinstance(parting, BrokenLaw) and parting.is_own:
            return frozenset([parting.assertion])
        return frozenset(each.name for explanation in self.explanations for each in explanation)

    @property
    def rounds(self) -> int:
        return len({each.round_key for each in self.deviations}) + self.foretold

    @property
    def is_proved(self) -> bool:
        return bool(self.explanations) and self.are_alike and self.rounds >= ROUNDS_TO_PROVE

    def is_shown_by(self, deviation: Deviation) -> bool:
        """Whether this wrong reply is one of this fault."""
        if self.explanations and self.rules:
            return explains(applied(self.explanations[0], self.rules), deviation)
        if isinstance(parting := deviation.parting, Crash) and parting.cause not in self.marks:
            return False
        if (
            isinstance(parting, BrokenLaw)
            and parting.is_own
            and parting.assertion not in self.marks
        ):
            return False
        return self.rule in suspects_of(deviation)

    def is_telling(self, deviation: Deviation) -> bool:
        """Whether the reply lies in the rule's own part of the game. An option shows in several."""
        return any(rule[0] == self.rule[0] for rule in deviation.at_work)

    def witnesses(self) -> list[Deviation]:
        """The wrong replies that show the fault best, the smallest first."""
        telling = [each for each in self.deviations if self.is_telling(each)]
        return sorted(telling or self.deviations, key=size_of)
