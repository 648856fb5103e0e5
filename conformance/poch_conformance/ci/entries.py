"""Plays the games of a baseline's entries again, to learn what has become of each."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing, suppress

import attrs

from poch_conformance.checking.known_faults import KnownFault, blamed_apart, granting
from poch_conformance.checking.pins import Repeated, games_in, repeat
from poch_conformance.checking.replay import SAVED, replay, saved_fault
from poch_conformance.checking.saved import note_of
from poch_conformance.ci.baseline import explanation_of
from poch_conformance.diagnosis.differences import explains
from poch_conformance.diagnosis.finding import Finding
from poch_conformance.errors import InputError
from poch_conformance.files import place
from poch_conformance.misreadings.played_rules import house_rules_in
from poch_conformance.privacy.findings import is_within
from poch_conformance.properties.own_laws import NO_LAWS, OwnLaws
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.account import Account
from poch_conformance.protocol.link import Connect, LinkDown
from poch_conformance.protocol.messages import Exchange
from poch_conformance.protocol.rulesets import rules_from_json
from poch_conformance.records.read import Records, read_games
from poch_conformance.referee.evidence import Deviation
from poch_conformance.referee.partings import AT_ILLEGAL_MOVE
from poch_conformance.referee.result import Failure, Known, Result
from poch_conformance.referee.verdict import INTERRUPTED, without_unjudged
from poch_conformance.report.failures import as_asked, failure_of
from poch_ref import RuleSet


@attrs.frozen
class Replayed:
    """`own` is the entry's fault as it shows today. The rest is what its games show besides."""

    fault: KnownFault
    own: Failure | None = None
    result: Result | None = None  # its `unjudged` has only what is wrong with the file
    own_game: Repeated = attrs.Factory(Repeated)
    pins: Repeated = attrs.Factory(Repeated)

    @property
    def entry(self) -> Known:
        return self.fault.entry

    @property
    def has_changed(self) -> bool:
        return bool(
            self.own_game.changed or self.pins.changed or self.pins.spoilt or self.pins.mended
        )

    def new_failures(self, known: Sequence[KnownFault]) -> list[Failure]:
        """Before its last reply, an entry's own game may show a fault that another entry has."""
        earlier = [e for e in self.own_game.spoilt if not any(k.excuses(e) for k in known)]
        changed = [*self.own_game.changed, *self.pins.changed]
        found = blamed_apart(changed or [*self.pins.spoilt, *earlier], Counter())
        was = "another wrong one" if changed else "right"
        note = f"; when the known failure of {self.entry.rule} was recorded, this reply was {was}"
        failures = (self._failure(each) for each in found)
        return [attrs.evolve(each, message=each.message + note) for each in failures]

    def _failure(self, finding: Finding) -> Failure:
        return as_asked(failure_of(finding, finding.witnesses()[0]), self.fault.rule_sets[0], [])


def replay_entry(
    connect: Connect, entry: Known, rule_sets: Sequence[RuleSet], laws: OwnLaws, *, shared: bool
) -> Replayed:
    """`rule_sets` are those of the run. A `shared` entry is for them all, if its own is one."""
    laws = laws if entry.rule in laws.files else NO_LAWS
    exchanges, saved = _exchanges(entry.game), saved_fault(entry.game, laws)
    named = (getattr(each.request, "rules", None) for each in reversed(exchanges))
    asked = next(map(rules_from_json, filter(None, named)), rule_sets[0])
    own_sets = [asked, *(each for each in rule_sets if shared and each != asked)]
    fault = KnownFault(
        entry, own_sets, explanation_of(entry), replies=saved.deviations if saved else ()
    )
    if asked not in rule_sets:
        is_stale = any(_declares(each, fault) for each in rule_sets if each.base == asked.base)
        fault.entry = attrs.evolve(entry, status="stale" if is_stale else "unused")
        return Replayed(fault)
    with closing(connect()) as link:
        result = replay(link, entry.game, laws=laws)
    if result.partial == INTERRUPTED:
        raise KeyboardInterrupt
    own = _own_failure(entry, result, saved)
    fault.marks = _marks(entry, own, saved)
    status = "failing" if own else "mended" if result.passed and entry.repeatable else entry.status
    fault.entry = attrs.evolve(entry, status=status)
    result = without_unjudged(result, lambda each: each.kind in ("replay", "law"))  # unconfirmed
    if (
        status == "mended"
        or result.unjudged
        or not entry.repeatable
        or not saved
        or not _is_in_play(saved.deviations[0])
    ):
        return Replayed(fault, own, result)
    own_game, _ = _repeated(connect, entry.game, asked)
    pins, pinned = _repeated(connect, entry.pinned, asked) if entry.pinned else (Repeated(), [])
    fault.replies = [*fault.replies, *pinned]
    return Replayed(fault, own, result, own_game, pins)


def _exchanges(path: str) -> list[Exchange]:
    games = read_games(Account(path), needs_rules=False)
    return [] if isinstance(games, Records) else list(games)


def _is_in_play(deviation: Deviation) -> bool:
    return not isinstance(deviation.game[-1].reply, msg.Broken) and deviation.passage is not None


def _declares(rules: RuleSet, fault: KnownFault) -> bool:
    if not fault.explanation:
        return any(explains(rules, each) for each in fault.replies)
    was_declared = house_rules_in(fault.rule_sets[0])
    return all(
        (each.name in house_rules_in(rules)) != (each.name in was_declared)
        if each.misreading
        else granting((each,), rules) == rules
        for each in fault.explanation
    )


def _own_failure(entry: Known, result: Result, saved: Finding | None) -> Failure | None:
    faults = (fault for failure in result.failures for fault in failure.faults)
    for each in (f for f in faults if f.rule == entry.rule and (SAVED in f.marks or not saved)):
        is_elsewhere = entry.path and not any(is_within(entry.path, path) for path in each.marks)
        if not is_elsewhere and (not entry.assertion or entry.assertion in each.marks):
            return each
    return None


def _marks(entry: Known, own: Failure | None, saved: Finding | None) -> frozenset[str]:
    if stated := entry.assertion or entry.path:
        return frozenset([stated])
    marks = (own.marks - {SAVED} if own else frozenset()) | (saved.marks if saved else frozenset())
    if not entry.repeatable:  # it may strike at any request
        marks |= {mark.removesuffix(AT_ILLEGAL_MOVE) for mark in marks}
    return marks | {mark + AT_ILLEGAL_MOVE for mark in marks}


def _repeated(connect: Connect, path: str, asked: RuleSet) -> tuple[Repeated, list[Deviation]]:
    """What came of the games in this file, and the wrong replies that it holds."""
    account, rules = Account(path), note_of(path).judged_by(asked)
    stored = read_games(account, needs_rules=False)
    exchanges = [] if isinstance(stored, Records) else list(stored)
    account.judged += 2 * len(exchanges)
    if not (games := list(games_in(exchanges, rules))) or account.closed():
        raise InputError(f"{place(path)}: the file is damaged. Restore it, or remove its entry.")
    repeated = Repeated(unplayed=len(games))
    with closing(connect()) as link, suppress(LinkDown):  # the search will meet that too
        repeated = repeat(link, games, rules, asked)
    return repeated, [each.wrong for each in games if each.wrong]
