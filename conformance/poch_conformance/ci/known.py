"""Holds a run's faults against a baseline's: an entry excuses its own fault, and no other."""

from collections.abc import Collection, Iterator, Sequence

import attrs

from poch_conformance.checking.saved import save
from poch_conformance.ci.entries import Replayed
from poch_conformance.protocol.rulesets import describe
from poch_conformance.referee.result import Failure, Known, Result, RuleResult, not_reached
from poch_conformance.referee.verdict import one_for_each_rule, with_unjudged
from poch_conformance.report.words import count, rule_ranges
from poch_conformance.spec.rules import rule_order

_REWRITE = "Remove the entry, or run again with --write-baseline"


def with_known(result: Result, replays: Sequence[Replayed], counted: Collection[str]) -> Result:
    """A known fault is shown by its own game, whether or not the search came upon it."""
    found = [fault for failure in result.failures for fault in failure.faults]
    standing = [each for each in replays if each.entry.stands]
    new = [each for each in found if each.known_as not in {e.entry.game for e in standing}]
    if not any(fault.rule in counted for fault in new) and all(
        e.entry.status != "mended" for e in replays
    ):
        faults = [each.fault for each in standing]  # the search would have blamed more surely
        new += (failure for each in standing for failure in each.new_failures(faults))
    known, entries, rules = list[Failure](), list[Known](), dict(result.rules)
    for each in replays:
        entry, same = each.entry, [f for f in found if f.known_as == each.entry.game]
        if entry.stands:
            shown = [each.own] if each.own else [f for f in same if f.rule == entry.rule][:1]
            known += (attrs.evolve(fault, known_as=entry.game) for fault in shown)
            entry = attrs.evolve(entry, unchecked=_unchecked(each, same, result))
            reason = f"the known failure of {entry.rule} leaves it unchecked"
            lost = (*entry.unchecked, *(fault.rule for fault in same))
            rules |= dict.fromkeys(lost, not_reached(reason))
        entries.append(entry)
    for each in standing:
        rules[each.entry.rule] = not_reached("its known failure is unconfirmed")
    failures = one_for_each_rule([*(attrs.evolve(each, known_as=None) for each in new), *known])
    for rule in (failure.rule for failure in failures):
        rules[rule] = RuleResult("fail", max(1, result.rules[rule].checks))
    result = with_unjudged(result, (each.result for each in replays if each.result))
    return attrs.evolve(result, rules=rules, failures=failures, known=tuple(entries))


def _unchecked(replayed: Replayed, same: Sequence[Failure], result: Result) -> tuple[str, ...]:
    """The rules in which a new fault might pass for this one, or never come to light."""
    fault = replayed.fault
    is_explained = same and all(each.explanation or each.option for each in same)
    if is_explained or fault.explanation or fault.entry.assertion or fault.entry.path:
        return ()
    behind = (r for r, e in result.rules.items() if e.behind in {f.rule for f in same})
    rules = {fault.entry.rule, *fault.unchecked(), *behind}.union(*(e.involved for e in same))
    applying = (rule for rule in rules if result.rules[rule].status != "not-applicable")
    return tuple(sorted(applying, key=rule_order))


def notes_on_entries(result: Result, replays: Sequence[Replayed]) -> Iterator[str]:
    for each in replays:
        rule, pins = each.entry.rule, each.pins
        if each.entry.status == "unused":
            own = describe(each.fault.rule_sets[0])
            yield f"The baseline's entry for {rule} covers nothing here: it is for {own}."
        if pins.unplayed:
            games = count(pins.unplayed, "pinned game")
            yield f"{games} of the known failure of {rule} could not be played again."
    if rules := [rule for entry in result.known for rule in entry.unchecked]:
        yield (
            "Known failures leave these rules unchecked, but for their stored games:"
            f" {rule_ranges(dict.fromkeys(rules))}. If the engine differs on purpose, declare that"
            " as a reading of your own (`poch init reading RULE`), and it is checked exactly."
        )


def objections_to_entries(result: Result, replays: Sequence[Replayed]) -> Iterator[tuple[str, str]]:
    broken = {failure.rule for failure in result.failures}
    for each in replays:
        rule, status = each.entry.rule, each.entry.status
        if status == "mended":
            still = ", though another game still breaks the rule" if rule in broken else ""
            yield rule, f"listed as a known failure, but its game now passes{still}. {_REWRITE}"
        elif status == "stale":
            yield rule, f"listed as a known failure, but the rule set now declares it. {_REWRITE}"
        elif each.pins.mended and not result.new_faults:
            games = count(each.pins.mended, "pinned game")
            advice = "Run again with --write-baseline, so that the fault cannot come back there"
            yield rule, f"the known failure is partly fixed, in {games}. {advice}"


def with_saved(result: Result, folder: str) -> Result:
    """Save the game of each new fault, unless it came from a file."""

    def saved(fault: Failure) -> Failure:
        return fault if fault.known_as or fault.transcript else save(fault, folder)

    every = (list(map(saved, failure.faults)) for failure in result.failures)
    failures = (attrs.evolve(first, more_faults=tuple(more)) for first, *more in every)
    return attrs.evolve(result, failures=tuple(failures))
