"""A finding: one fault, with the deviations that are put down to it."""

from collections.abc import Sequence

import attrs

from poch_conformance.diagnosis.alternatives import Reading
from poch_conformance.misreadings.house_rules import is_declarable
from poch_conformance.misreadings.played_rules import house_rules_in
from poch_conformance.protocol.rulesets import option_line
from poch_conformance.referee.evidence import Deviation, Group, size_of
from poch_conformance.referee.result import Failure

# A reading is chosen among hundreds, so one of them may well fit a few replies by chance.
_REPLIES_TO_PROVE, _ROUNDS_TO_PROVE = 6, 3
_MOST_FITS = 6


def weight(groups: Sequence[Group]) -> int:
    return sum(group.count for group in groups)


def times_suspected(rule: str, groups: Sequence[Group]) -> int:
    return weight([group for group in groups if rule in group.mismatch.suspects])


@attrs.define(eq=False)
class Finding:
    """`readings` play just like the engine in these deviations; the likeliest comes first."""

    rule: str
    groups: list[Group]
    readings: list[Reading] = attrs.Factory(list)
    runners_up: list[Reading] = attrs.Factory(list)  # unrefuted, but they explain less
    partly: bool = False  # the engine plays as the readings say only some of the time
    were_split: bool = False  # games were played to tell the readings apart, and none did
    foretold: bool = False  # the search went on under it, and met a reply that only it predicts
    predicted: int = 0  # further games, made up to try the first reading, that bore it out

    @property
    def marks(self) -> frozenset[str]:
        """What tells this fault from others under its rule: its readings, or how it crashes."""
        crashes = (group.mismatch.crash for group in self.groups[:1] if group.mismatch.crash)
        parts = (part for each in self.readings for part in each.parts or (each,))
        return frozenset([each.name for each in parts if not self.partly] or crashes)

    def is_shown_by(self, deviation: Deviation) -> bool:
        """Whether this deviation is one of this fault."""
        if self.readings:
            return self.readings[0].explains(deviation)
        if deviation.mismatch.crash and deviation.mismatch.crash not in self.marks:
            return False
        return self.rule in deviation.suspects

    def witnesses(self) -> list[Deviation]:
        """Deviations that show the fault, the smallest first."""
        every = list(dict.fromkeys(d for g in self.groups for d in (g.smallest, *g.examples)))
        return sorted([d for d in every if self.is_shown_by(d)] or every, key=size_of)

    def failure(self, witness: Deviation) -> Failure:
        mismatch, is_proved = witness.mismatch, self.is_proved()
        misreading = self.readings[0].misreading if is_proved else None
        declared = house_rules_in(self.readings[0].rules) if misreading else ()
        unplayed = misreading.id if misreading and misreading.id in declared else None
        misreading = None if unplayed else misreading
        joint = self.readings[0].claim if is_proved and self.readings[0].parts else None
        return Failure(
            rule=self.rule,
            message=mismatch.message,
            expected=mismatch.expected,
            got=mismatch.got,
            rule_set=witness.rules,
            candidates=() if is_proved else self._candidates(witness),
            explanation=misreading.claim if misreading else joint,
            option=self._option_line() if is_proved else None,
            house_rule=misreading.id if misreading and is_declarable(misreading.id) else None,
            unplayed=unplayed,
            fits=() if is_proved or self.partly else self._fits(),
            count=weight(self.groups),
            line=witness.line or None,
            step=witness.step,
            game=witness.game,
            steps=witness.steps,
            expected_state=witness.expected,
            marks=self.marks,
            governed_by=frozenset().union(*(group.governed_by for group in self.groups)),
        )

    def is_proved(self) -> bool:
        """The first reading gives every wrong reply that was kept, in enough rounds, and alone."""
        if not self.readings or self.partly or (len(self.readings) > 1 and not self.were_split):
            return False
        rounds = {each.round_key for each in self.witnesses()}
        is_borne_out = self.foretold or (
            weight(self.groups) + self.predicted >= _REPLIES_TO_PROVE
            and len(rounds) + self.predicted >= _ROUNDS_TO_PROVE
        )
        return is_borne_out and all(map(self.readings[0].explains, self._kept()))

    def _kept(self) -> list[Deviation]:
        """The wrong replies that can be tried again, but for those that follow from another."""
        own = [group for group in self.groups if self.rule in group.mismatch.suspects]
        causes = [group for group in own if not group.mismatch.follows_fault] or self.groups
        return list(dict.fromkeys(d for g in causes for d in (g.smallest, *g.examples)))

    def _fits(self) -> tuple[str, ...]:
        kept, sentences = self._kept(), []
        for reading in (each for each in self.readings[:_MOST_FITS] if each.is_valid):
            support = f"{sum(map(reading.explains, kept))} of the {len(kept)} wrong replies tried"
            support = "the one wrong reply" if len(kept) == 1 else support
            sentences.append(f"{reading.claim} This fits {support}.")
        return tuple(sentences)

    def _candidates(self, witness: Deviation) -> tuple[str, ...]:
        """The rules of the readings that fit, and then the other suspects, by how often each is."""
        suspects = (*witness.suspects, *witness.mismatch.instead_of)
        likeliest = sorted(suspects, key=lambda rule: -times_suspected(rule, self.groups))
        rules = dict.fromkeys((*(each.rule for each in self.readings), *likeliest))
        return tuple(rule for rule in rules if rule != self.rule)

    def _option_line(self) -> str | None:
        """The line for the rule-set file, unless it would be a guess among an option's values."""
        fitting = [each.option for each in self.readings if each.option and each.is_valid]
        names = [name for name, _ in fitting]
        return next((option_line(*each) for each in fitting if names.count(each[0]) == 1), None)
