"""What a run has not earned: a rule's pass, or exit status 0. And why a rule was not reached."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from poch_conformance.checking.survey import Survey
from poch_conformance.diagnosis.differences import Difference, differences_near, go_together
from poch_conformance.diagnosis.finding import Finding
from poch_conformance.diagnosis.watcher import Exclusions, misreadings_of, shows_in_a_round
from poch_conformance.identify.effects import effect
from poch_conformance.live.declined import MOVE, PLAIN_NEW
from poch_conformance.misreadings.misreading import known_misreadings
from poch_conformance.misreadings.played_rules import (
    differences_between,
    house_rules_in,
    misreadings_in,
    with_misreadings,
)
from poch_conformance.options.combinations import table_sizes
from poch_conformance.options.records import RECORDS
from poch_conformance.protocol.messages import Hello
from poch_conformance.protocol.rulesets import option_line
from poch_conformance.referee.evidence import Evidence
from poch_conformance.referee.passages import Passage
from poch_conformance.referee.result import RuleResult, not_reached
from poch_conformance.spec.rules import applicable, is_number, rule_list
from poch_ref import RuleSet

OPEN = "no reply could have shown"
_IN_THE_WAY = 10  # wrong replies; a fault that showed less often kept nothing from being reached
_SHOWN_BY_REFUSALS = rule_list("5.19-5.22 5.28 6.4 8.3 8.5 8.10")
_REACHED_BY = {  # an ability, and the rules that are seldom reached without it
    "view": ("2.13", "9.14"),
    "rank": rule_list("8.8 8.9 9.9"),
    "deal": rule_list("3.6 3.12 3.13 4.1-4.12 5.16 5.32 5.35 6.12 9.8"),
    "stacks": rule_list("2.2 2.4 5.21-5.28 6.28 7.1-7.16"),
}


_ALSO_NEEDS = {"deal": ("dealer",), "view": ("deal", "dealer")}


def behind(rule: str, verb: str = "lies") -> RuleResult:
    return not_reached(f"it {verb} behind the failure of {rule}", behind=rule)


def rules_behind(finding: Finding) -> Iterator[str]:
    """The rules that this fault replaces."""
    for each in chain(*finding.explanations):
        assert finding.rules is not None
        yield each.rule(finding.rules)
        if each.misreading is None:
            yield from RECORDS[each.name].own_rules
            yield from applicable(finding.rules) - applicable(each.applied_to(finding.rules))


def rival_values(played: RuleSet) -> dict[RuleSet, Difference]:
    """Each other choice of an option that makes another game, and each house rule left out.

    The cards tell their own.
    """
    sizes, rivals = table_sizes(played), {}
    for each in differences_near(played):
        if each.misreading:
            is_played = each.name in house_rules_in(
                played
            ) and each.misreading not in misreadings_in(played)
            if is_played and shows_in_a_round(each.misreading, played):
                rivals[each.applied_to(played)] = each
        elif type(each.value) is not int and go_together(other := each.applied_to(played)):
            if RECORDS[each.name].changes_cards or table_sizes(other) != sizes:
                continue
            plain = (with_misreadings(rules, ()) for rules in (played, other))
            if len({effect(each.name, rules, sizes) for rules in plain}) > 1:
                rivals[other] = each
    return rivals


def still_excluded(
    excluded: set[str | RuleSet], before: RuleSet, played: RuleSet, evidence: Evidence
) -> set[str | RuleSet]:
    """A reply that ruled out a difference of other rules need not do so under these."""
    values = rival_values(played)
    names = differences_between(before, played) + differences_between(played, before)
    chapters = {Difference(name).rule(played)[0] for name in names}
    kept: set[str | RuleSet] = {
        each.id
        for each in known_misreadings().values()
        if each.id in excluded and each.rule[0] not in chapters
    }
    ruled_out = {each for rules, each in rival_values(before).items() if rules in excluded}
    kept |= {
        rules for rules, e in values.items() if e in ruled_out and e.rule(played)[0] not in chapters
    }
    again = Exclusions(played, kept, values)
    for packed in dict.fromkeys(chain(*evidence.agreed.values())):
        if again.pending:
            again.take(Passage.unpacked(packed))
    return kept | again.found


def open_readings(
    played: RuleSet, survey: Survey, *, is_hindered: bool
) -> Iterator[tuple[str, RuleResult]]:
    """What stands for the pass of each rule that has a reading which no reply rules out.

    If the search `is_hindered` by a fault that nothing explains, the reading may lie behind that.
    """
    known: defaultdict[str, dict[object, str]] = defaultdict(dict)
    for misreading in misreadings_of(played):
        known[misreading.rule][misreading.id] = misreading.id
    values: defaultdict[str, set[object]] = defaultdict(set)
    for rival, each in rival_values(played).items():
        stated = () if each.misreading else RECORDS[each.name].own_rules
        replaced = [r for r in stated if r in applicable(played) - applicable(rival)]
        words = (
            f"play without {each.name}"
            if each.value is None
            else option_line(each.name, each.value)
        )
        for rule in replaced or [each.rule(played)]:
            known[rule][rival] = words
            values[rule] |= {rival} if replaced else set()
    for rule, readings in known.items():
        if left := [key for key in readings if key not in survey.carried.excluded]:
            untried = len(left) == len(readings) > 1  # a lone one may just be a rare one
            untried |= is_hindered or (bool(values[rule]) and values[rule] <= {*left})
            reason = f"{OPEN} {', '.join(readings[key] for key in left)}"
            yield rule, RuleResult("not-reached" if untried else "pass", reason=reason)


def shortfall(survey: Survey, hello: Hello, sizes: Sequence[int]) -> str | None:
    """Why the search is too thin to pass. Its rule set allows tables of these sizes."""
    seated, declined = survey.declined.seated, survey.declined
    offered = {*sizes} & {*hello.players}
    if not sizes:
        return "under this rule set every seat is broke from the start (1.12)."
    if not offered or (not seated and survey.unseated >= offered):
        return (
            "the adapter answered `unsupported` to every `new`, or seats no table that the rule set"
            f" allows (it seats {', '.join(map(str, hello.players)) or 'none'})."
        )
    if declined.most_games or survey.unseated >= offered:
        asked = declined.declined[PLAIN_NEW] + declined.taken[PLAIN_NEW]
        return (
            f"the adapter answered `unsupported` to {declined.declined[PLAIN_NEW]} of {asked} plain"
            " `new` requests, at tables that it had seated before."
        )
    if not survey.rounds:
        cause = "" if survey.evidence.groups else ": allow more requests, or more time"
        return f"no round was played to its end{cause}."
    return None


def why_not_reached(
    rule: str, hello: Hello, surveys: Iterable[Survey], unexplained: Iterable[Finding]
) -> RuleResult:
    """What would reach the rule."""
    whole = Survey()
    for survey in surveys:
        whole.declined.merge(survey.declined)
        whole.lists_moves |= survey.lists_moves or not survey.rounds
        whole.unseated |= survey.unseated
        whole.own_seats.merge(survey.own_seats)
    if rule in ("8.4", "8.5") and whole.own_seats.told and not whole.own_seats.asked:
        return not_reached("needs a seat that the engine does not play itself")
    if rule in ("8.4", "8.5") and not whole.lists_moves:
        return not_reached("needs `legal` in the states")
    for ability in (name for name, rules in _REACHED_BY.items() if rule in rules):
        for needed in (ability, *_ALSO_NEEDS.get(ability, ())):
            if needed not in hello.can:
                return not_reached(f"needs the `{needed}` ability")
            if needed in whole.declined.always():
                return not_reached(
                    f"needs `{needed}`, which the adapter claims but answers `unsupported` to"
                )
    for fault in sorted(unexplained, key=lambda each: -each.count):
        if fault.count >= _IN_THE_WAY and is_number(fault.rule):
            return behind(fault.rule, "may lie")
    if rule == "7.16":
        return not_reached("needs a game that ends, with `winners` in its last state")
    if rule in _SHOWN_BY_REFUSALS and whole.declined.declined[MOVE]:
        return not_reached("needs `refused` rather than `unsupported` for illegal moves")
    if whole.own_seats.note_for_report() and rule not in _REACHED_BY["view"]:
        return not_reached(
            "needs more requests, or moves that the engine's own players did not choose"
        )
    if rule in _REACHED_BY["view"] and whole.own_seats.told and not whole.own_seats.asked:
        return not_reached("needs a seat that the engine does not play itself")
    if whole.unseated or len(hello.players) < 2:
        return not_reached("needs more requests, or a table size that the adapter does not seat")
    return not_reached("needs more requests")
