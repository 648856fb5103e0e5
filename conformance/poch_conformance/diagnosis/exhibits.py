"""The games that went wrong, kept so that they can be judged again under other rules."""

from collections.abc import Iterator
from contextlib import suppress

import attrs

from poch_conformance.diagnosis.differences import explains
from poch_conformance.misreadings.rewire import UNPLAYABLE
from poch_conformance.records.judge import RecordJudge
from poch_conformance.records.passages import RecordPassage
from poch_conformance.referee.evidence import Deviation, Evidence
from poch_conformance.referee.partings import WrongCards
from poch_conformance.referee.referee import Referee
from poch_ref import RuleSet


class Exhibits:
    """Of each game, the latest wrong reply that was kept: it holds the game up to there."""

    def __init__(self) -> None:
        self._latest: dict[object, Deviation] = {}
        self._judged: dict[tuple[Deviation, RuleSet], list[Deviation]] = {}

    def add(self, deviation: Deviation) -> None:
        game = place_of(deviation)[0] if _is_whole(deviation) else deviation
        known = self._latest.setdefault(game, deviation)
        self._latest[game] = max(known, deviation, key=lambda each: place_of(each)[1])

    def wrong(self, rules: RuleSet, evidence: Evidence | None = None) -> Iterator[Deviation]:
        """The replies that are wrong by these rules. `evidence` gets the passages that agree."""
        for exhibit in self._latest.values():
            if evidence or (exhibit, rules) not in self._judged:
                agreeing = (
                    Evidence(agreed=evidence.agreed) if evidence else Evidence(keeps_passages=False)
                )
                self._judged[exhibit, rules] = _judged(exhibit, rules, agreeing)
            yield from self._judged[exhibit, rules]


def place_of(deviation: Deviation) -> tuple[object, int, bool]:
    """Which game, which reply of it, and whether in its cards, which are judged apart."""
    first, in_cards = deviation.game[0], isinstance(deviation.parting, WrongCards)
    if deviation.step is not None:
        return id(getattr(deviation.passage, "new", None) or deviation), deviation.step, in_cards
    return id(first) if deviation.start else repr(first), len(deviation.game), in_cards


def _is_whole(deviation: Deviation) -> bool:
    """Whether its game can be judged from the start. Of a very long one, only the end is kept."""
    if deviation.step is not None:
        return isinstance(deviation.passage, RecordPassage) and deviation.passage.new is not None
    return deviation.opening is not None or not deviation.start or len(deviation.game) <= 2


def _judged(exhibit: Deviation, rules: RuleSet, evidence: Evidence) -> list[Deviation]:
    found: list[Deviation] = []
    with suppress(*UNPLAYABLE):
        passage = exhibit.passage
        if isinstance(passage, RecordPassage) and (record := passage.record(exhibit.game[0].line)):
            steps = RecordJudge(record, rules, evidence).steps()
            return [each for _, wrong in steps for each in wrong if not _is_cards(each)]
        if _is_whole(exhibit):
            referee = Referee(rules, evidence=evidence)
            for exchange in exhibit.game:
                referee.judge(exchange)
                found += (attrs.evolve(each, earlier=exhibit.earlier) for each in referee.found)
            referee.finish()
            if found or not referee.unjudged:
                return found
    return [] if explains(rules, exhibit) else [exhibit]


def _is_cards(deviation: Deviation) -> bool:
    """A record's wrong deals are exhibits of their own."""
    return isinstance(deviation.parting, WrongCards)
