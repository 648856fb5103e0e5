"""Judges a transcript, or game records."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from poch_conformance.diagnosis.blame import blame
from poch_conformance.diagnosis.inquiry import Inquiry
from poch_conformance.diagnosis.parts import Judged, judge, judge_in_parts
from poch_conformance.files import FilePath
from poch_conformance.properties.own_laws import NO_LAWS, OwnLaws, Sources, load_laws
from poch_conformance.protocol.account import Account, UnusableFile
from poch_conformance.protocol.messages import Exchange
from poch_conformance.protocol.rulesets import read_rule_set
from poch_conformance.readings.loading import Readings, readings_in_use
from poch_conformance.records.judge import RecordJudge, judgeable
from poch_conformance.records.read import Record, Records, read_games
from poch_conformance.referee.evidence import Evidence
from poch_conformance.referee.referee import Referee
from poch_conformance.referee.result import Failure, Result, RuleResult, not_reached
from poch_conformance.referee.verdict import summarise
from poch_conformance.report.failures import as_asked, first_failure
from poch_ref import RuleSet


def audit(
    path: FilePath,
    rules: RuleSet | FilePath | None = None,
    *,
    properties: Sources = (),
    readings: Readings = (),
    jobs: int = 1,
) -> Result:
    """Judge a transcript or game records by `rules` or, by default, by the rule sets named there.

    `properties` adds laws of your own: a file of them, a law, or a list of these. `readings` loads
    readings of your own in the same way. A long transcript is spread over up to `jobs` processes.
    """
    with readings_in_use(readings, rules):
        return audit_file(path, rules, properties, jobs)


def audit_file(
    path: FilePath, rules: RuleSet | FilePath | None, properties: Sources, jobs: int
) -> Result:
    """The same, with the readings that are in use."""
    fixed = None if rules is None else read_rule_set(rules)
    laws, account = load_laws(properties), Account(path)
    games = read_games(account, needs_rules=fixed is None)
    if isinstance(games, Records):
        return audit_records(games.games, account, fixed, laws)
    judged = judge_in_parts(path, fixed, laws, jobs) or judge(Referee(fixed, laws), games, account)
    return _result(judged, account, laws)


def audit_records(
    records: Iterable[Record],
    account: Account,
    rules: RuleSet | None = None,
    laws: OwnLaws = NO_LAWS,
) -> Result:
    """`requests` counts their deals and moves."""
    evidence_under = defaultdict[RuleSet | None, Evidence](Evidence)
    requests, partial, error = 0, None, None
    try:
        for record, judged_by in judgeable(records, rules, account):
            steps = RecordJudge(record, judged_by, evidence_under[judged_by], laws).steps()
            requests += sum(1 for _ in steps)
    except KeyboardInterrupt:
        partial, error = "interrupted", "The audit was interrupted."
    if not evidence_under and not partial:
        raise UnusableFile(account, "the file holds no game")
    return summarise(
        evidence_under,
        _failures(evidence_under),
        _why_not_in_records,
        error=error or _lack_of_deals(evidence_under, account),
        account=account,
        own_laws=laws,
        requests=requests,
        partial=partial,
    )


def audit_exchanges(
    exchanges: Iterable[Exchange], rules: RuleSet | None = None, laws: OwnLaws = NO_LAWS
) -> Result:
    account = Account()
    return _result(judge(Referee(rules, laws), exchanges, account), account, laws)


def _result(judged: Judged, account: Account, laws: OwnLaws) -> Result:
    evidence_under, hello = judged.evidence_under, judged.hello
    partial = "interrupted" if judged.interrupted else None
    return summarise(
        evidence_under,
        _failures(evidence_under),
        _why_not_reached,
        error="The audit was interrupted." if partial else _lack_of_deals(evidence_under, account),
        account=account,
        own_laws=laws,
        requests=judged.requests,
        engine=f"{hello.name} {hello.version}" if hello else None,
        partial=partial,
    )


def _lack_of_deals(
    evidence_under: Mapping[RuleSet | None, Evidence], account: Account
) -> str | None:
    if any(each.checks["1.6"] for each in evidence_under.values()):  # met by every deal
        return None
    return " ".join(
        [
            "The file holds no game with a deal that could be judged.",
            *map(str, account.closed()[:1]),
        ]
    )


def _failures(evidence_under: dict[RuleSet | None, Evidence]) -> list[Failure]:
    """Where a difference is found, the games that went wrong are judged again with it granted."""
    failures: list[Failure] = []
    for rules, evidence in evidence_under.items():
        if rules is None or not evidence.groups:
            failures += map(first_failure, blame(rules, evidence))
            continue
        inquiry = Inquiry(rules)
        inquiry.observe(evidence)
        inquiry.learn(last=True)
        findings = inquiry.findings()
        failures += (as_asked(first_failure(each), rules, findings) for each in findings)
    return failures


def _why_not_reached(rule: str) -> RuleResult:
    if rule == "2.12":
        return not_reached("a shuffle is never judged from a transcript")
    return not_reached("no game in the transcript met it")


def _why_not_in_records(rule: str) -> RuleResult:
    if rule[0] in "89" or rule in ("1.7", "1.8", "1.9", "1.13", "2.12"):
        return not_reached("a record cannot show it")
    return not_reached("no game in the record met it, with its stacks given afterwards")
