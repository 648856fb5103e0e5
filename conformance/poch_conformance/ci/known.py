"""Holds a run's faults against a baseline's: an entry excuses its own fault, and no other."""

from collections.abc import Collection, Sequence
from contextlib import closing

import attrs

from poch_conformance.checking.replay import SAVED, replay, saved_fault
from poch_conformance.checking.saved import save
from poch_conformance.ci.baseline import games_folder
from poch_conformance.files import place
from poch_conformance.properties.own_laws import NO_LAWS, OwnLaws
from poch_conformance.protocol.link import Connect
from poch_conformance.referee.partings import AT_ILLEGAL_MOVE
from poch_conformance.referee.result import Failure, Known, Result, RuleResult
from poch_conformance.referee.verdict import (
    INTERRUPTED,
    one_for_each_rule,
    why_no_pass,
    with_unjudged,
    without_unjudged,
)
from poch_conformance.report.words import count
from poch_conformance.spec.rules import rule_order


@attrs.frozen
class Replayed:
    """An entry with its status. `own` is its fault as it shows today; `others`, any besides."""

    entry: Known
    marks: frozenset[str]
    own: Failure | None
    others: list[Failure]
    result: Result  # its `unjudged` has only what is wrong with the file


def replay_entry(connect: Connect, entry: Known, laws: OwnLaws) -> Replayed:
    laws = laws if entry.rule in laws.files else NO_LAWS
    with closing(connect()) as link:
        result = replay(link, entry.game, laws=laws)
    if result.partial == INTERRUPTED:
        raise KeyboardInterrupt
    saved = saved_fault(entry.game, laws)
    faults = [fault for failure in result.failures for fault in failure.faults]
    own = next(
        (f for f in faults if f.rule == entry.rule and (SAVED in f.marks or not saved)), None
    )
    marks = (own.marks - {SAVED} if own else frozenset()) | (saved.marks if saved else frozenset())
    if not entry.repeatable:  # it may strike at any request
        marks |= {mark.removesuffix(AT_ILLEGAL_MOVE) for mark in marks}
    marks |= {mark + AT_ILLEGAL_MOVE for mark in marks}
    if own:
        entry = attrs.evolve(entry, status="failing")
    elif result.passed and entry.repeatable:
        entry = attrs.evolve(entry, status="mended")
    result = without_unjudged(result, lambda each: each.kind in ("replay", "law"))  # unconfirmed
    return Replayed(entry, marks, own, [fault for fault in faults if fault is not own], result)


def with_known(result: Result, replays: Sequence[Replayed], counted: Collection[str]) -> Result:
    """A known fault is shown by its own game, whether or not the search came upon it."""
    left = [fault for failure in result.failures for fault in failure.faults]
    standing, known = [each for each in replays if each.entry.status != "mended"], []
    found = {
        id(each): [f for f in left if f.rule == each.entry.rule and f.marks & each.marks]
        for each in standing
    }
    for each in standing:  # a fault that no reading explains has no marks to go by
        unmarked = [f for f in left if f.rule == each.entry.rule and not f.marks]
        same = found[id(each)] or unmarked
        left = [fault for fault in left if all(fault is not other for other in same)]
        known += [each.own] if each.own else same[:1]
    if not any(fault.rule in counted for fault in left):  # one game is a poor guide to blame
        others = [fault for each in standing if not each.own for fault in each.others]
        left += [f for f in others if not any(_excuses(each, f) for each in standing)]
    listed = {each.entry.rule for each in standing}
    new = [attrs.evolve(fault, unlisted=fault.rule in listed) for fault in left]
    known = [attrs.evolve(fault, marks=frozenset([str(at)])) for at, fault in enumerate(known)]
    failures, rules = one_for_each_rule([*new, *known]), dict(result.rules)
    for rule in listed:
        rules[rule] = RuleResult("not-reached", reason="its known failure is unconfirmed")
    for rule in (failure.rule for failure in failures):
        rules[rule] = RuleResult("fail", max(1, result.rules[rule].checks))
    entries = tuple(each.entry for each in replays)
    result = with_unjudged(result, (each.result for each in replays))
    return attrs.evolve(result, rules=rules, failures=failures, known=entries)


def _excuses(replayed: Replayed, fault: Failure) -> bool:
    return fault.rule == replayed.entry.rule and bool(
        fault.marks & replayed.marks or not fault.marks
    )


def with_saved(result: Result, folder: str) -> Result:
    """Save the game of each new fault, unless it came from a file."""
    new = result.new_faults

    def saved(fault: Failure) -> Failure:
        return save(fault, folder) if fault in new and not fault.transcript else fault

    every = (list(map(saved, failure.faults)) for failure in result.failures)
    failures = (attrs.evolve(first, more_faults=tuple(more)) for first, *more in every)
    return attrs.evolve(result, failures=tuple(failures))


def rewritten(result: Result, path: str, others: Sequence[Known]) -> Result:
    """Make the baseline list exactly this run's faults, and the `others`."""
    from poch_conformance.ci.baseline_writer import write_baseline  # it is slow to import

    if error := why_no_pass(result):
        note = f"{place(path)} was not written. {error}"
        return attrs.evolve(result, notes=(note, *result.notes))
    result = with_saved(result, str(games_folder(path)))
    entries = [entry for entry in result.known if entry.status != "mended"]
    reasons = {entry.rule: entry.reason for entry in result.known if entry.status == "mended"}
    for fault in result.new_faults:
        reason = reasons.pop(fault.rule, fault.message.partition("\n")[0])
        game = fault.transcript
        if any(entry.game == game for entry in entries):  # it showed in another entry's game
            game = save(fault, games_folder(path)).transcript
        entries.append(Known(fault.rule, reason, str(game), "failing", bool(fault.repeatable)))
    write_baseline(path, [*entries, *others])
    note = (
        f"Wrote {place(path)}: {count(len(entries) + len(others), 'known failure')},"
        f" {len(result.new_faults)} added, {len(reasons)} removed."
    )
    every = ([attrs.evolve(f, unlisted=False) for f in each.faults] for each in result.failures)
    return attrs.evolve(
        result,
        failures=tuple(attrs.evolve(first, more_faults=tuple(more)) for first, *more in every),
        known=tuple(sorted(entries, key=lambda entry: rule_order(entry.rule))),
        notes=(note, *result.notes),
    )
