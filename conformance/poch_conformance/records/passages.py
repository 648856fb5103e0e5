"""A round of a record, as a passage that can be judged again."""

from collections.abc import Iterator
from contextlib import suppress

import attrs

from poch_conformance.misreadings.played_rules import logic_of
from poch_conformance.misreadings.rewire import UNPLAYABLE, Logic
from poch_conformance.protocol.messages import NewRequest
from poch_conformance.records.read import Record
from poch_conformance.records.rounds import RecordedRound, follow_round
from poch_conformance.referee.passages import Passage, Reach, outline
from poch_ref import RuleSet


@attrs.frozen
class RecordPassage(Passage):
    """Unless the game is very long, `new` and the `earlier` rounds lead up to the round."""

    recorded: RecordedRound
    new: NewRequest | None = None
    earlier: tuple[RecordedRound, ...] = ()

    def fits(self, rules: RuleSet, logic: Logic | None = None) -> bool:
        """Other rules may have left other pools, or another dealer, which no record shows."""
        if super().fits(rules, logic):
            return True
        if self.new and self.earlier:
            with suppress(*UNPLAYABLE):
                return self._follows_from(self.new, rules, logic or logic_of(rules))
        return False

    def _follows_from(self, new: NewRequest, rules: RuleSet, logic: Logic) -> bool:
        game = logic.set_up(rules, new)
        for each in (*self.earlier, self.recorded):
            course = follow_round(logic, game, each)
            if course.broke:
                return False
            game = course.games[-1]
        return True

    def reach(self, logic: Logic) -> Reach:
        course = follow_round(logic, self.points[0], self.recorded)
        due = (course.broke, outline(course.games[-1])) if course.broke else None
        return Reach(len(course.places), not course.broke, due)

    def remainders(self, logic: Logic) -> Iterator[Passage]:
        """A record shows no state in mid-round to start from."""
        yield self
        self.reach(logic)

    def record(self, line: int) -> Record | None:
        """The game up to the deal that follows this round."""
        steps = [step for each in (*self.earlier, self.recorded) for step in each.steps]
        steps += filter(None, [self.recorded.next_deal])
        return Record(line, line, self.rules, self.new, steps, 0) if self.new else None
