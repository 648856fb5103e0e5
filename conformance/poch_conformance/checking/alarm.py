"""Tells of a failure as soon as a reply shows it, long before it is blamed and shrunk."""

from collections.abc import Callable, Collection, Hashable, Sequence

import attrs

from poch_conformance.checking.known_faults import KnownFault
from poch_conformance.diagnosis.repairs import suspects_of
from poch_conformance.referee.evidence import Deviation
from poch_conformance.referee.result import Failure
from poch_conformance.report.case import rule_heading
from poch_conformance.report.parting_words import words_of
from poch_conformance.report.words import count, sentence
from poch_conformance.text import printable

_MOST_TOLD = 5


@attrs.define
class Alarm:
    """It keeps quiet about `known` faults, and about any that may be in a rule that is `left_out`.

    One fault makes many wrong replies, so only the first in each chapter of the rules is told.
    """

    say: Callable[[str], None] = lambda _: None
    known: Sequence[KnownFault] = ()
    left_out: Collection[str] = ()
    _heard: set[Hashable] = attrs.Factory(set)
    _told: set[Hashable] = attrs.Factory(set)

    @property
    def has_rung(self) -> bool:
        return bool(self._told)

    def hear(self, deviation: Deviation, requests: int) -> None:
        topic = deviation.rules, deviation.at_work[0].partition(".")[0]
        sort = deviation.kind, deviation.at_work[0], topic
        if deviation.follows_fault or topic in self._told or not self._is_new(sort):
            return
        if any(each.excuses(deviation) for each in self.known):
            return
        suspects = [*suspects_of(deviation), deviation.at_work[0]]
        if not any(rule in self.left_out for rule in suspects):
            message = words_of(deviation.parting, suspects[0]).message
            self._tell(topic, requests, f"perhaps of {rule_heading(suspects[0])}", message)

    def hear_of(self, failure: Failure, requests: int) -> None:
        """For a failure that takes several games to show."""
        is_excused = failure.rule in self.left_out or any(e.is_behind(failure) for e in self.known)
        if not is_excused and self._is_new(failure.rule):
            self._tell(failure.rule, requests, f"of {rule_heading(failure.rule)}", failure.message)

    def _is_new(self, sort: Hashable) -> bool:
        is_new = sort not in self._heard and len(self._told) < _MOST_TOLD
        self._heard.add(sort)
        return is_new

    def _tell(self, topic: Hashable, requests: int, rule: str, message: str) -> None:
        self._told.add(topic)
        what = sentence(printable(message.partition("\n")[0], 200))
        self.say(f"a failure after {count(requests, 'request')}, {rule}: {what}")
