"""The report for a terminal or a CI log: the failures first, the verdict last."""

import io
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TextIO

from poch_conformance.referee.result import Failure, Result, RuleResult
from poch_conformance.report import summary
from poch_conformance.report.case import Case, safe
from poch_conformance.report.commentary import Line
from poch_conformance.report.console import Console
from poch_conformance.report.standing import STANDING_WORDS, standings
from poch_conformance.report.words import count, rule_ranges

_LABEL_STYLES = {"expected": "bold green", "got": "bold red", "plays as if": "bold"}
_LABEL_STYLES |= {"differs in": "bold", "- the rule": "green", "- the engine": "red"}
_WITH_PATHS = ("replay", "saved as")  # these are copied, so they stay on one line
_STATUS_STYLES = {"pass": "green", "fail": "red", "known": "yellow", "not-reached": "yellow"}
_VERDICT_STYLES = {"pass": "bold green", "fail": "bold red", "error": "bold red"}


def print_result(result: Result, stream: TextIO, *, command: Sequence[str] = ()) -> None:
    """Write the report. `command` names the engine, in the line that replays a failure."""
    console = Console(stream)
    for failure in result.new_faults:
        _print_failure(console, Case(failure, command))
        console.write()
    _print_run(console, result)
    if result.verdict != "error":
        _print_rules(console, result)
    for closest in result.closest:
        console.write()
        console.write(console.paint(summary.closest_heading(closest), "bold"))
        for line in summary.closest_file(closest).splitlines():
            console.write(f"    {line}".rstrip())
    console.write()
    for line in summary.not_judged(result):
        console.write(f"{console.paint('NOT JUDGED', 'bold yellow')} {line}")
    error = result.error if result.shortfall or not result.unjudged else None
    for label, text in (("PARTIAL", result.partial), ("ERROR", error)):
        if text:
            console.paragraph(f"{label} {safe(text)}", "bold yellow", indent=0)
    for objection in summary.objections(result):
        console.paragraph(f"UNMET {objection}", "bold yellow", indent=0)
    verdict = console.paint(result.verdict.upper(), _VERDICT_STYLES[result.verdict])
    if not error or result.verdict != "error":
        console.write(f"{verdict} {summary.headline(result)}")
    else:
        console.write(summary.headline(result))
    stream.flush()


def failure_text(failure: Failure, command: Sequence[str] = ()) -> str:
    """One failure as plain text, just as the report prints it."""
    text = io.StringIO()
    for fault in failure.faults:
        _print_failure(Console(text), Case(fault, command))
    return text.getvalue()


def _print_failure(console: Console, case: Case) -> None:
    place = console.paint(f" ({case.place})", "dim") if case.place else ""
    console.write(
        f"{console.paint('FAIL', 'bold red')} {console.paint(case.heading, 'bold')}{place}"
    )
    if case.rule:
        console.paragraph(case.rule.summary, "cyan")
    console.write()
    console.paragraph(case.message, "bold")
    console.write()
    for label, lines in case.facts():
        console.fact(label, lines, _LABEL_STYLES.get(label, ""), wrap=label not in _WITH_PATHS)


def _print_run(console: Console, result: Result) -> None:
    console.write(console.paint("Run", "bold"))
    for label, values in summary.run_facts(result).items():
        console.fact(label, map(Line, values))
    console.fact(
        "properties", [Line(f"{name}: {text}") for name, text in summary.law_lines(result).items()]
    )
    console.fact(
        "played", [Line(f"{name}: {count(n, 'case')}") for name, n in result.cases.items()]
    )
    for note in result.notes:
        console.fact("note", [Line(safe(note))], "yellow")


def _print_rules(console: Console, result: Result) -> None:
    console.write()
    console.write(console.paint("Rules", "bold"))
    standing = standings(result)
    for status, words in STANDING_WORDS.items():
        if rules := {n: rule for n, rule in result.rules.items() if standing[n] == status}:
            console.paragraph(f"{len(rules)} {words}", _STATUS_STYLES.get(status, ""))
            for line in _ranges(rules):
                console.paragraph(line, "dim" if status == "not-applicable" else "", indent=6)


def _ranges(rules: Mapping[str, RuleResult]) -> list[str]:
    """Rules of one status; those that were not reached are grouped by the reason."""
    groups: defaultdict[str, list[str]] = defaultdict(list)
    for number, rule in rules.items():
        groups[(rule.reason or "") if rule.status == "not-reached" else ""].append(number)
        if rule.status == "pass" and rule.reason:
            groups[f"but {rule.reason}"].append(number)
    return [
        rule_ranges(numbers) + (f": {safe(reason)}" if reason else "")
        for reason, numbers in groups.items()
    ]
