"""Checks a live engine: searches under each rule set, then blames, shrinks and sums up."""

import math
import secrets
from collections import Counter
from collections.abc import Callable, Collection, Sequence

import attrs

from poch_conformance.checking.alarm import Alarm
from poch_conformance.checking.conclude import Conclusion, conclude, notes_on, statistics_of
from poch_conformance.checking.earned import OPEN, shortfall, why_not_reached
from poch_conformance.checking.jobs import search_in_parallel
from poch_conformance.checking.known_faults import KnownFault
from poch_conformance.checking.legs import search_in_legs
from poch_conformance.checking.search import CUT_SHORT, Search
from poch_conformance.checking.survey import Survey, Task
from poch_conformance.diagnosis.inquiry import Inquiry
from poch_conformance.errors import InputError
from poch_conformance.files import FilePath
from poch_conformance.live.session import claimed_rules
from poch_conformance.options.combinations import table_sizes
from poch_conformance.properties.own_laws import NO_LAWS, OwnLaws, Sources, load_laws
from poch_conformance.protocol.adapter import Adapter, LocalLink
from poch_conformance.protocol.address import Address
from poch_conformance.protocol.link import Link
from poch_conformance.protocol.messages import Hello
from poch_conformance.protocol.rulesets import describe, read_rule_set
from poch_conformance.readings.loading import Readings, loading_again, readings_in_use
from poch_conformance.referee.result import SEARCHES, Result, RuleResult, not_reached
from poch_conformance.referee.verdict import summarise
from poch_ref import RuleSet

DEFAULT_REQUESTS = 50_000
LONG_REQUESTS = 1_000_000
EXITED = "-x ended the search at the first failure. A whole check blames more surely."

_KEPT_FOR_SHRINKING = 0.08
_MOST_FOR_SHRINKING = 20_000

Progress = Callable[[str, int, int, int], None]


@attrs.frozen(kw_only=True)
class Plan:
    """How hard to look. `requests` and `seconds` hold for each rule set; either ends its search.

    With neither there are `DEFAULT_REQUESTS`, and with `seconds` alone there is no limit on them.
    Failures of the rules in `unshrunk`, and `known` ones, are reported as they were found. `jobs`
    above 1 needs `address`, to make more links.
    """

    rules: Sequence[RuleSet] = ()
    seed: int | None = None
    requests: int | None = None
    seconds: float | None = None
    unshrunk: Collection[str] = ()
    jobs: int = 1
    address: Address = attrs.Factory(Address)
    laws: OwnLaws = NO_LAWS
    search: str = "all"  # one of `SEARCHES`
    known: Sequence[KnownFault] = ()
    exit_first: bool = False
    announce: Callable[[str], None] = lambda _: None  # is told of each failure as it is found
    records: bool = False  # each failure gets what a baseline would record of it

    def known_under(self, rules: RuleSet) -> list[KnownFault]:
        return [each for each in self.known if rules in each.rule_sets]


def check(
    adapter: Adapter,
    rules: RuleSet | FilePath | None = None,
    *,
    seed: int | None = None,
    requests: int | None = None,
    properties: Sources = (),
    readings: Readings = (),
    search: str = "all",
) -> Result:
    """Check an engine in this process, by `rules` or else by each rule set that it claims.

    `rules` is a `RuleSet`, a base's name or the path of a rule-set file. The same seed sends the
    same requests. `properties` adds laws of your own: a file of them, a law, or a list of these.
    `readings` loads readings of your own in the same way.
    Raises `InputError` if the adapter has no valid `hello` or claims no rule set.
    """
    with readings_in_use(readings, rules):
        named = [read_rule_set(rules)] if rules else []
        laws = load_laws(properties)
        plan = Plan(rules=named, seed=seed, requests=requests, laws=laws, search=search)
        result = check_link(LocalLink(adapter), plan)
    if result.partial == "interrupted":
        raise KeyboardInterrupt
    return result


def check_link(link: Link, plan: Plan, progress: Progress | None = None) -> Result:
    """Ctrl-C, or an adapter that breaks too often, gives a partial result."""
    if plan.search not in SEARCHES:
        raise InputError(f"`search` is one of {', '.join(SEARCHES)}, not {plan.search!r}.")
    seed = secrets.randbelow(10**9) if plan.seed is None else plan.seed
    rule_sets = list(plan.rules or claimed_rules(link.hello))
    found: dict[RuleSet, Conclusion] = {}
    notes, statistics, elsewhere, spent = [], [], 0, 0
    for rules in rule_sets:
        task, kept = _task(rules, seed, plan, already=link.sent - spent)
        before, failing = link.sent, sum(len(each.failures) for each in found.values())
        survey, inquiry = _search(link, task, plan, progress, failing)
        elsewhere += survey.requests - (link.sent - before)
        if untold := survey.own_seats.untold():  # whatever looks wrong may be its players' doing
            why, engine = f"Nothing could be judged. {untold}", _name(link.hello)
            result = summarise(
                {}, [], lambda _: not_reached("its own moves are not told"), error=why
            )
            return attrs.evolve(result, engine=engine, seed=seed, requests=link.sent + elsewhere)
        if plan.seconds:  # a slow adapter must not shrink for far longer than it searched
            kept = min(kept, (link.sent - before) // 4)
        elif (
            survey.paused and not survey.stopped and not survey.exited
        ):  # what was kept back for long games
            kept += max(0, int(min(task.requests - survey.requests, task.requests / 4)))
        limit, known = link.sent + kept, plan.known_under(rules)
        found[rules] = conclude(link, task, survey, inquiry, limit, known, plan.unshrunk)
        exits = plan.exit_first and _has_new(found[rules], plan)
        if survey.exited and not exits:  # the alarm was over a known fault after all
            return check_link(link, attrs.evolve(plan, seed=seed, exit_first=False), progress)
        if survey.exited or (exits and rules != rule_sets[-1]):
            survey.stopped = survey.stopped or EXITED
        spent, label = link.sent, f"{describe(rules)}: " if len(rule_sets) > 1 else ""
        notes += [label + note for note in notes_on(survey, long=task.long)]
        statistics += [label + note for note in statistics_of(survey)]
        if survey.interrupted or exits:
            break
    return attrs.evolve(
        _result(link.hello, plan, found),
        seed=seed,
        requests=link.sent + elsewhere,
        notes=(*statistics, *notes),
        statistics=tuple(statistics),
    )


def _has_new(conclusion: Conclusion, plan: Plan) -> bool:
    return any(not e.known_as and e.rule not in plan.unshrunk for e in conclusion.failures)


def _name(hello: Hello) -> str:
    return f"{hello.name} {hello.version}"


def _task(rules: RuleSet, seed: int, plan: Plan, already: int) -> tuple[Task, int]:
    """The search, and the requests kept back for shrinking."""
    budget = plan.requests or (math.inf if plan.seconds else DEFAULT_REQUESTS)
    kept = int(min(budget * _KEPT_FOR_SHRINKING, _MOST_FOR_SHRINKING))
    long = LONG_REQUESTS <= budget < math.inf
    requests, seconds = budget - kept - already, plan.seconds or math.inf
    task = Task(
        rules,
        seed,
        requests,
        seconds,
        long,
        plan.laws,
        plan.search,
        records=plan.records,
        exit_first=plan.exit_first,
    )
    return task, kept


def _search(
    link: Link, task: Task, plan: Plan, progress: Progress | None, failures: int
) -> tuple[Survey, Inquiry]:
    def search(part: Task) -> Survey:
        def report(done: int, deviations: int) -> None:
            assert progress is not None
            total = int(task.requests) if task.requests < math.inf else 0
            wrong = bool(deviations or part.leg)
            progress(label, earlier + done * plan.jobs, total, failures + wrong)

        earlier = (link.sent - first) * plan.jobs
        return Search(link, part, report if progress else None, alarm).run()

    def spread(leg: Task) -> Survey:
        return search_in_parallel(search, leg, plan.jobs, plan.address)

    first, label = link.sent, describe(task.rules)
    alarm = Alarm(plan.announce, plan.known_under(task.rules), plan.unshrunk)
    can_spread = plan.jobs > 1 and plan.laws.are_files and loading_again()
    return search_in_legs(spread if can_spread else search, task, alarm.known)


def _shortfall(hello: Hello, surveys: dict[RuleSet, Survey]) -> str | None:
    """Why the run cannot pass, whatever it found."""
    for rules, survey in surveys.items():
        if why := shortfall(survey, hello, table_sizes(rules)):
            if len(surveys) > 1:
                return f"Too little of {describe(rules)} was played: {why}"
            return (
                f"{'Too little was played' if survey.rounds else 'Nothing could be judged'}: {why}"
            )
    return None


def _result(hello: Hello, plan: Plan, found: dict[RuleSet, Conclusion]) -> Result:
    every, surveys = found.values(), {rules: each.survey for rules, each in found.items()}
    partial = next((each.stopped for each in reversed(surveys.values()) if each.stopped), None)
    cases = sum((survey.cases for survey in surveys.values()), Counter[str]())
    del cases[CUT_SHORT]
    unexplained = [finding for each in every for finding in each.unexplained]

    doubts = [doubt for survey in surveys.values() for doubt in survey.privacy.doubts()]

    def why(rule: str) -> RuleResult:
        if rule == "2.13" and doubts:
            return not_reached("; ".join(dict.fromkeys(doubts)))
        return why_not_reached(rule, hello, surveys.values(), unexplained)

    unearned = [
        (rule, attrs.evolve(cause := why(rule), reason=f"{cause.reason}; {instead.reason}"))
        if instead.status != "pass" and OPEN in str(instead.reason)
        else (rule, instead)
        for each in every
        for rule, instead in each.unearned.items()
    ]
    return summarise(
        {rules: survey.evidence for rules, survey in surveys.items()},
        [failure for each in every for failure in each.failures],
        why,
        error=f"The run stopped early: {partial}" if partial else _shortfall(hello, surveys),
        engine=_name(hello),
        asks_privacy="view" in hello.can or bool(doubts),
        cases=dict(cases),
        own_laws=plan.laws,
        unearned=dict(sorted(unearned, key=lambda item: item[1].status != "pass")),
        closest=tuple(each.closest for each in every if each.closest),
        partial=partial,
        bad_status=any(survey.bad_status for survey in surveys.values()),
    )
