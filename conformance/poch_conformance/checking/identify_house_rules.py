"""Finds the house rules that an engine plays, once `identify` has the nearest options.

Options are narrowed down all at once, which only the plain reference allows. What they leave
unexplained is looked for as in a check: one difference after another.
"""

from collections.abc import Callable, Iterable
from itertools import chain, islice

import attrs

from poch_conformance.checking.legs import search_in_legs
from poch_conformance.checking.search import Search
from poch_conformance.checking.several_options import fitting_options
from poch_conformance.checking.survey import Survey, Task
from poch_conformance.diagnosis.blame import blame
from poch_conformance.diagnosis.differences import Difference, go_together
from poch_conformance.diagnosis.explaining import Explainer
from poch_conformance.diagnosis.finding import Finding
from poch_conformance.diagnosis.inquiry import Inquiry
from poch_conformance.diagnosis.naming import named
from poch_conformance.identify import rule_set_space as spaces
from poch_conformance.identify.findings import Identification, OptionVerdict
from poch_conformance.misreadings.house_rules import with_declared
from poch_conformance.misreadings.misreading import known_misreadings
from poch_conformance.misreadings.played_rules import house_rules_in, make_table, misreadings_in
from poch_conformance.options.combinations import table_sizes
from poch_conformance.options.records import RECORDS, values_of
from poch_conformance.protocol.link import Link
from poch_conformance.protocol.messages import DealRequest, Dealt, Exchange
from poch_conformance.protocol.valid_deals import RULES_OF_THE_CARDS
from poch_conformance.referee.evidence import Evidence
from poch_conformance.referee.referee import Referee
from poch_conformance.referee.result import Failure
from poch_conformance.report.failures import failure_of, first_failure
from poch_conformance.spec.rules import applicable
from poch_ref import RuleSet

_MOST_REQUESTS = 15_000
_OFTEN = 20  # if the other cards came so often, one that never came is not in the pack
_BY_TRIAL = "No other value fits the games, once the house rules are granted."


def add_house_rules_of_engine(
    found: Identification, link: Link, requests: int, progress: Callable[[str], None]
) -> Identification:
    """`requests` bounds `link.sent`."""
    if found.partial:
        return found

    def search(task: Task) -> Survey:
        return Search(link, task, lambda *_: progress("house rules")).run()

    allowed = min(_MOST_REQUESTS, requests - link.sent)
    rules = _with_pack_dealt(found)
    task = Task(rules, found.seed or 0, allowed, search="directed", names_rules=False)
    survey, inquiry = search_in_legs(search, task)
    stopped = None if survey.hopeless else survey.stopped
    partial = "The run was interrupted." if survey.interrupted else stopped
    found = attrs.evolve(found, requests=link.sent, rounds=found.rounds + survey.rounds)
    return _amended(attrs.evolve(found, partial=partial), inquiry, _judge(found.exchanges))


def add_house_rules_of_games(found: Identification) -> Identification:
    if found.partial or ((rules := _with_pack_dealt(found)) == found.rules and found.fits):
        return found
    inquiry, judge = Inquiry(rules, fitting_options), _judge(found.exchanges)
    inquiry.settle(judge)
    return _amended(found, inquiry, judge)


def _with_pack_dealt(found: Identification) -> RuleSet:
    """With five cards each, no one deal tells a pack from a larger one that holds it."""
    rules = found.rules
    if rules.deal != "five":
        return rules
    shuffles = {
        frozenset([reply.turned, *chain(*reply.hands)])
        for request, reply, _ in islice(found.exchanges, _MOST_REQUESTS)
        if type(reply) is Dealt and type(request) is DealRequest and request.hands is None
    }
    cards = set().union(*shuffles)
    if sum(map(len, shuffles)) <= _OFTEN * len(cards) or _deals_just(rules, cards):
        return rules
    for each in known_misreadings().values():
        if each.rule in RULES_OF_THE_CARDS:
            for options in (rules, attrs.evolve(rules, pack=each.rules.pack)):
                played = Difference(each.id).applied_to(options)
                if (
                    each.rule in applicable(options)
                    and go_together(options)
                    and _deals_just(played, cards)
                ):
                    return with_declared(options, [each.id])
    return rules


def _deals_just(rules: RuleSet, cards: set[str]) -> bool:
    packs = (make_table(rules, size).pack.cards for size in table_sizes(rules))
    return set().union(*packs) == cards


def _judge(exchanges: Iterable[Exchange]) -> Callable[[RuleSet], Evidence]:
    def judge(rules: RuleSet) -> Evidence:
        referee = Referee(rules)
        for exchange in exchanges:
            referee.judge(exchange)
        return referee.finish().get(rules, Evidence())

    return judge


def _amended(
    found: Identification, inquiry: Inquiry, judge: Callable[[RuleSet], Evidence]
) -> Identification:
    played, findings = inquiry.played, inquiry.findings()
    ids = [each.id for each in misreadings_in(played)]
    rules = with_declared(played, ids)
    if rules == found.rules and (not found.fits or not findings):
        return found
    undeclared = [each for each in findings if each.rules == played or _lacks(rules, each)]
    failures = [failure_of(each, each.witnesses()[0]) for each in undeclared]
    evidence = judge(rules)
    failures += (first_failure(named(each, evidence)) for each in blame(rules, evidence))
    if not found.fits and failures and not house_rules_in(rules):
        return found
    evidence.merge(inquiry.evidence)
    deviations = tuple({each.rule: each for each in failures}.values())
    departed = {each.rule for each in deviations} | {known_misreadings()[each].rule for each in ids}

    def stands(name: str, verdict: OptionVerdict) -> bool:
        """A house rule about the option itself does not make one of its values fit."""
        if verdict.status != "fits-no-value":
            return bool(getattr(rules, name) == getattr(found.rules, name))
        return not departed.isdisjoint((*RECORDS[name].rules, *RECORDS[name].own_rules))

    options = {
        name: each if stands(name, each) else _by_trial(name, rules, evidence, deviations)
        for name, each in found.options.items()
    }
    return attrs.evolve(
        found, rules=rules, fits=not failures, options=options, deviations=deviations
    )


def _lacks(rules: RuleSet, finding: Finding) -> bool:
    """Whether this is a misreading that the rule set could not take in."""
    return not any(
        not e.misreading or e.name in house_rules_in(rules) for e in chain(*finding.explanations)
    )


def _by_trial(
    name: str, rules: RuleSet, evidence: Evidence, deviations: tuple[Failure, ...]
) -> OptionVerdict:
    if own := tuple(each for each in deviations if each.rule in RECORDS[name].own_rules):
        return OptionVerdict("fits-no-value", (), deviations=own)
    explainer, value = Explainer(rules, evidence), getattr(rules, name)
    others = (Difference(name, each) for each in values_of(name) if each != value)
    fitting = [
        e.value for e in others if e.value is not None and explainer.fits(e.applied_to(rules))
    ]
    left = spaces.spans(spaces.union(spaces.having({name: e}) for e in (value, *fitting)), name)
    return OptionVerdict("undecided" if fitting else "decided", left, reason=_BY_TRIAL)
