"""--write-baseline: which entries stay, which go, and what a new one records."""

from collections.abc import Sequence
from contextlib import closing, suppress

import attrs

from poch_conformance.checking.pins import games_in, repeat
from poch_conformance.checking.saved import save, save_pins
from poch_conformance.ci.baseline import games_folder
from poch_conformance.ci.entries import Replayed
from poch_conformance.files import place
from poch_conformance.privacy.twins import RULE as PRIVACY
from poch_conformance.protocol.link import Connect, LinkDown
from poch_conformance.referee.result import Failure, Known, Result
from poch_conformance.referee.verdict import one_for_each_rule, why_no_pass
from poch_conformance.report.words import count
from poch_conformance.spec.rules import rule_order

_TRIES_TO_PIN = 3


@attrs.frozen
class Rewriter:
    """`found` is the search's own result, in which known faults still have what can be recorded."""

    connect: Connect
    path: str
    found: Result

    def rewritten(
        self, result: Result, replays: Sequence[Replayed], others: Sequence[Known]
    ) -> Result:
        """Make the baseline list exactly this run's faults, and the `others`."""
        from poch_conformance.ci.baseline_writer import write_baseline  # it is slow to import

        if error := why_no_pass(result):
            note = f"{place(self.path)} was not written. {error}"
            return attrs.evolve(result, notes=(note, *result.notes))
        stays = (e for e in result.known if e.stands or e.status == "unused")
        entries = [self._completed(each) for each in stays]
        gone = [each for each in replays if each.entry.game not in (e.game for e in entries)]
        new = list(result.new_faults) or _still_failing(gone)
        reasons = {
            each.rule: each.reason for each in entries if each.status == "unused" or each.is_old
        }
        reasons |= {each.entry.rule: each.entry.reason for each in gone}
        faults = [f for failure in result.failures for f in failure.faults if f.known_as]
        for fault in (save(each, games_folder(self.path)) for each in new):
            reason = reasons.get(fault.rule, fault.message.partition("\n")[0])
            entry = Known(
                fault.rule, reason, str(fault.transcript), "failing", bool(fault.repeatable)
            )
            if all(each.game != entry.game for each in entries):
                entries.append(self._recording(entry, fault))
            faults.append(attrs.evolve(fault, known_as=entry.game))
        write_baseline(self.path, [*entries, *others])
        listed = count(len(entries) + len(others), "known failure")
        note = f"Wrote {place(self.path)}: {listed}, {len(new)} added, {len(gone)} removed."
        return attrs.evolve(
            result,
            failures=one_for_each_rule(faults),
            known=tuple(sorted(entries, key=lambda entry: rule_order(entry.rule))),
            notes=(note, *result.notes),
        )

    def _completed(self, entry: Known) -> Known:
        """An entry from an earlier format gets what a new one would record."""
        faults = (fault for failure in self.found.failures for fault in failure.faults)
        same = next((each for each in faults if each.known_as == entry.game), None)
        return self._recording(entry, same) if same and entry.is_old else entry

    def _recording(self, entry: Known, fault: Failure) -> Known:
        if fault.law_file:
            return attrs.evolve(entry, assertion=min(fault.marks, default=None))
        if fault.rule == PRIVACY:
            return attrs.evolve(entry, path=min(fault.marks, default=None))
        if not fault.to_record or fault.to_record.plays:
            return attrs.evolve(entry, plays=fault.to_record.plays if fault.to_record else ())
        unchecked = tuple(sorted({fault.rule, *fault.involved}, key=rule_order))
        pinned = self._pinned(fault) if entry.repeatable else None
        return attrs.evolve(entry, pinned=pinned, unchecked=entry.unchecked or unchecked)

    def _pinned(self, fault: Failure) -> str | None:
        """Only games that give the same replies again, in this order, from a clean start."""
        assert fault.to_record and fault.rule_set
        rules = fault.judged_by or fault.rule_set
        games = list(games_in(fault.to_record.games, rules))
        for _ in range(_TRIES_TO_PIN if games else 0):
            same = []
            with closing(self.connect()) as link, suppress(LinkDown):
                same = repeat(link, games, rules, fault.rule_set).same
            if len(same) == len(games) > 0:
                exchanges = [exchange for game in games for exchange in game.exchanges]
                return save_pins(fault, exchanges, games_folder(self.path))
            games = same
        return None


def _still_failing(gone: Sequence[Replayed]) -> list[Failure]:
    """A fault whose replies have changed is recorded anew, even if the search has missed it."""
    changed = (each for each in gone if each.has_changed)
    return [f for each in changed for f in ([each.own] if each.own else each.new_failures([]))[:1]]
