"""The report for a terminal or a CI log: the failures first, the verdict last."""

import io
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import TextIO

from poch_conformance.protocol.rulesets import named_like
from poch_conformance.referee.result import Closest, Failure, Result, RuleResult
from poch_conformance.report import summary
from poch_conformance.report.brief import Brief
from poch_conformance.report.case import Case, Fact, safe
from poch_conformance.report.commentary import Line
from poch_conformance.report.console import Console
from poch_conformance.report.standing import STANDING_WORDS, standings
from poch_conformance.report.words import count, rule_ranges

_LABEL_STYLES = {"expected": "bold green", "got": "bold red", "plays as if": "bold"}
_LABEL_STYLES |= {"differs in": "bold", "- the rule": "green", "- the engine": "red"}
_WITH_PATHS = ("replay", "saved as")  # these are copied, so they stay on one line
_STATUS_STYLES = {"pass": "green", "fail": "red", "known": "yellow", "not-reached": "yellow"}
_VERDICT_STYLES = {"pass": "bold green", "fail": "bold red", "error": "bold red"}


def print_result(
    result: Result, stream: TextIO, *, command: Sequence[str] = (), verbose: bool = False
) -> None:
    """Write the report. `command` names the engine, in the line that replays a failure."""
    console = Console(stream)
    for failure in result.new_faults:
        (_print_failure if verbose else _print_briefly)(console, Case(failure, command))
        console.write()
    for closest in result.closest:
        if verbose or _says_more(closest, result):
            console.write(console.paint(summary.closest_heading(closest), "bold"))
            for line in summary.closest_file(closest, explained=verbose).splitlines():
                console.write(f"    {line}".rstrip())
            console.write()
    if verbose:
        _print_run(console, result)
        if result.verdict != "error":
            _print_rules(console, result)
        console.write()
    else:
        _print_run_briefly(console, result)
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


def _says_more(closest: Closest, result: Result) -> bool:
    """Whether it adds to the line with which a lone failure may be accepted."""
    first, *others = result.new_faults or [None]
    is_told = first and not others and (first.option or first.house_rule)
    return closest.rules != closest.asked and bool(not is_told or named_like(closest.rules))


def failure_text(failure: Failure, command: Sequence[str] = ()) -> str:
    """One failure as plain text, just as the report prints it."""
    text = io.StringIO()
    for fault in failure.faults:
        _print_briefly(Console(text), Case(fault, command))
    return text.getvalue()


def _print_heading(console: Console, case: Case) -> None:
    place = console.paint(f" ({case.place})", "dim") if case.place else ""
    console.write(
        f"{console.paint('FAIL', 'bold red')} {console.paint(case.heading, 'bold')}{place}"
    )


def _print_facts(console: Console, facts: Iterable[Fact]) -> None:
    for label, lines in facts:
        console.fact(label, lines, _LABEL_STYLES.get(label, ""), wrap=label not in _WITH_PATHS)


def _print_briefly(console: Console, case: Case) -> None:
    brief = Brief(case)
    _print_heading(console, case)
    _print_facts(console, brief.what_to_change())
    console.write()
    console.paragraph(case.symptom, "bold")
    _print_facts(console, chain(brief.game(), brief.what_next()))


def _print_failure(console: Console, case: Case) -> None:
    _print_heading(console, case)
    if case.rule:
        console.paragraph(case.rule.summary, "cyan")
    console.write()
    console.paragraph(case.message, "bold")
    console.write()
    _print_facts(console, case.facts())


def _print_run_briefly(console: Console, result: Result) -> None:
    facts = summary.run_facts(result)
    del facts["versions"]
    known = facts.pop("baseline", [])
    if result.requests:
        run = "; ".join(f"{label} {', '.join(values)}" for label, values in facts.items())
        console.paragraph(f"RUN {run}", indent=0)
    for line in known:
        console.paragraph(f"KNOWN {line}", "yellow", indent=0)
    for note in (each for each in result.notes if each not in result.statistics):
        console.paragraph(f"NOTE {safe(note)}", "yellow", indent=0)
    if result.verdict != "error" or any(each.checks for each in result.rules.values()):
        console.write(_not_reached(console, result))


def _not_reached(console: Console, result: Result) -> str:
    """One line, with the reasons if they fit."""
    standing = standings(result)
    rules = {n: rule for n, rule in result.rules.items() if standing[n] == "not-reached"}
    told = "; ".join(_ranges(rules)) or "none"
    if len(told) > console.width - len("NOT REACHED "):
        which = count(len(rules), "rule") if result.partial else safe(rule_ranges(rules))
        told = f"{which} (-v says more)"
    return f"{console.paint('NOT REACHED', 'yellow' if rules else '')} {told}"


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
