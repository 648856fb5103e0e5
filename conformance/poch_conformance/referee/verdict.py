"""Sums up the evidence and the failures as a `Result`."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import Any

import attrs

from poch_conformance.errors import InputError
from poch_conformance.properties.built_in import PROPERTIES
from poch_conformance.properties.own_laws import NO_LAWS, OwnLaws
from poch_conformance.protocol.account import Account, Kind, Unjudged, UnusableFile, in_words
from poch_conformance.referee.evidence import Evidence
from poch_conformance.referee.result import Failure, Result, RuleResult, not_reached
from poch_conformance.spec.rules import Rule, applicable, rule_order, spec_rules
from poch_ref import RuleSet

INTERRUPTED = "interrupted"

_OF_VIEWS = ("2.13", "9.14")  # an engine need have none


def summarise(
    evidence_under: Mapping[RuleSet | None, Evidence],
    failures: Iterable[Failure],
    why_not_reached: Callable[[str], RuleResult],
    *,
    error: str | None = None,
    account: Account | None = None,
    own_laws: OwnLaws = NO_LAWS,
    unearned: Mapping[str, RuleResult] = MappingProxyType({}),
    asks_privacy: bool = False,
    **details: Any,
) -> Result:
    """`error` counts only where there is no failure. `unearned` replaces a rule's plain pass."""
    faults = [attrs.evolve(each, law_file=own_laws.files.get(each.rule)) for each in failures]
    by_rule = {failure.rule: failure for failure in one_for_each_rule(faults)}
    rules = {
        number: _rule_result(rule, evidence_under, by_rule.get(number), why_not_reached)
        for number, rule in spec_rules().items()
    }
    for number in () if asks_privacy else _OF_VIEWS:
        if rules[number].status == "not-reached":
            rules[number] = RuleResult("not-applicable", reason="it needs the `view` ability")
    for number, instead in unearned.items():
        if (earned := rules.get(number)) and earned.status == "pass":
            rules[number] = attrs.evolve(instead, checks=earned.checks * (instead.status == "pass"))
    for fault in (each for failure in by_rule.values() for each in failure.faults):
        for number in (*fault.candidates, *fault.involved):
            if number in rules and rules[number].status == "pass":
                reason = f"it may be to blame for the failure of {fault.rule}"
                rules[number] = not_reached(reason, behind=fault.rule)
    checks = sum((each.checks for each in evidence_under.values()), Counter[str]())
    for name in own_laws.files:
        rules[name] = RuleResult("fail" if name in by_rule else "pass", checks[name])
        if not checks[name]:
            rules[name] = not_reached("it judged no reply")
    idle = [
        Unjudged("law", f"the law {name} judged no reply.", file, law=name)
        for name, file in own_laws.files.items()
        if not checks[name]
    ]
    result = Result(
        verdict="error",
        rules=rules,
        laws={name: checks[name] for name in (*PROPERTIES, *own_laws.files)},
        failures=tuple(by_rule.values()),
        rule_sets=tuple(rules for rules in evidence_under if rules is not None),
        unjudged=(*(account.closed() if account else ()), *idle),
        unjudged_counts=dict(
            (account.counts if account else Counter()) + Counter(e.kind for e in idle)
        ),
        shortfall=error,
        **details,
    )
    return decided(result)


def decided(result: Result) -> Result:
    """The result with its verdict. Every verdict is given here."""
    if result.new_failures or result.objections:
        return attrs.evolve(result, verdict="fail", error=None)
    error = why_no_pass(result)
    return attrs.evolve(result, verdict="error" if error else "pass", error=error)


def why_no_pass(result: Result) -> str | None:
    """What forbids a pass, even if no failure counts."""
    if result.shortfall or not result.unjudged:
        return result.shortfall
    first = "The first is " * (len(result.unjudged) > 1) + str(result.unjudged[0])
    return f"Not judged: {in_words(result.unjudged_counts)}. {first}"


def with_unjudged(result: Result, others: Iterable[Result]) -> Result:
    """Add what other runs did not judge."""
    every = [result, *others]
    counts = sum((Counter(each.unjudged_counts) for each in every), Counter[Kind]())
    named = tuple(item for each in every for item in each.unjudged)
    return attrs.evolve(result, unjudged=named, unjudged_counts=dict(counts))


def without_unjudged(result: Result, is_moot: Callable[[Unjudged], bool]) -> Result:
    """Take out what does not count, such as a law that --skip names."""
    moot = Counter(each.kind for each in result.unjudged if is_moot(each))
    named = tuple(each for each in result.unjudged if not is_moot(each))
    counts = Counter(result.unjudged_counts) - moot
    return attrs.evolve(result, unjudged=named, unjudged_counts=dict(counts))


def one_for_each_rule(faults: Iterable[Failure]) -> tuple[Failure, ...]:
    """In the order of the rules. What has the same marks is one fault, seen more than once."""
    by_rule: dict[str, list[Failure]] = {}
    for fault in faults:
        kept = by_rule.setdefault(fault.rule, [])
        same = (at for at, each in enumerate(kept) if _is_same_fault(each, fault))
        if (at := next(same, None)) is None:
            kept.append(fault)
        else:
            first = fault if (fault.line or 0) < (kept[at].line or 0) else kept[at]
            kept[at] = attrs.evolve(first, count=kept[at].count + fault.count)
    ordered = (by_rule[rule] for rule in sorted(by_rule, key=rule_order))
    return tuple(attrs.evolve(first, more_faults=tuple(more)) for first, *more in ordered)


def _is_same_fault(one: Failure, other: Failure) -> bool:
    """Of two under one rule. A baseline keeps its entries apart, and each is for one rule set."""
    if one.known_as != other.known_as or (one.to_record and one.rule_set != other.rule_set):
        return False
    return bool(one.marks & other.marks) or not (one.marks or other.marks)


def _rule_result(
    rule: Rule,
    evidence_under: Mapping[RuleSet | None, Evidence],
    failure: Failure | None,
    why_not_reached: Callable[[str], RuleResult],
) -> RuleResult:
    if rule.unchecked is not None:
        return RuleResult("not-applicable", reason="the protocol cannot observe it")
    applying = [
        evidence
        for rules, evidence in evidence_under.items()
        if (rule.chapter >= 8 if rules is None else rule.number in applicable(rules))
    ]
    checks = sum(evidence.checks[rule.number] for evidence in applying)
    if failure:
        return RuleResult("fail", checks + failure.count)
    if not applying and any(evidence_under):
        return RuleResult("not-applicable", reason="it belongs to another rule set")
    if checks:
        return RuleResult("pass", checks)
    return why_not_reached(rule.number)


def unjudged(error: str | InputError, *, partial: str | None = None) -> Result:
    """The result of a run that never came to a game."""
    account = error.account if isinstance(error, UnusableFile) else None
    why = str(error).partition("\n")[0] if account else str(error)
    return summarise(
        {},
        [],
        lambda _: not_reached("nothing could be judged"),
        error=why,
        account=account,
        partial=partial,
    )
