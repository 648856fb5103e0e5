"""The report for CI servers: JUnit XML with a test case for each rule."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from poch_conformance.protocol.account import in_words
from poch_conformance.protocol.rulesets import describe
from poch_conformance.protocol.seeds import seed_versions
from poch_conformance.referee.result import Result
from poch_conformance.report.case import rule_heading, safe
from poch_conformance.report.summary import STATUS_WORDS, headline, law_lines, not_judged, tally
from poch_conformance.report.terminal import failure_text
from poch_conformance.spec.rules import load_chapters, rule_order
from poch_conformance.version import SPEC_VERSION, SUITE_VERSION

_COUNTED = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def to_junit(result: Result, *, command: Sequence[str] = ()) -> str:
    """The result as XML. It shows a failure or an error exactly if the verdict is not `pass`."""
    root = Element("testsuites", name="poch")
    suite = SubElement(root, "testsuite", name="poch")
    properties = SubElement(suite, "properties")
    for name, value in _properties(result):
        SubElement(properties, "property", name=name, value=safe(str(value)))
    for number in result.rules:
        suite.append(_rule_case(result, number, command))
    if (run := _run_case(result)) is not None:
        suite.append(run)
    if lines := not_judged(result):
        case = SubElement(suite, "testcase", classname="poch", name="everything given is judged")
        message = f"Not judged: {in_words(result.unjudged_counts)}."
        SubElement(case, "error", message=message).text = "\n".join(lines)
    if result.notes:
        SubElement(suite, "system-out").text = "\n".join(map(safe, result.notes))
    for outcome in suite.findall("testcase/*"):  # GitLab shows the body, and not the message
        outcome.text = outcome.text or outcome.get("message")
    for element in (root, suite, *suite.findall("testcase")):
        element.set("time", "0")  # some readers need one, but all rules are checked at once
    counts = {name: len(suite.findall(f"testcase/{tag}")) for name, tag in _COUNTED.items()}
    for name, total in {"tests": len(suite.findall("testcase")), **counts}.items():
        suite.set(name, str(total))
        if name != "skipped":  # Jenkins's schema has no such total
            root.set(name, str(total))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _properties(result: Result) -> list[tuple[str, object]]:
    versions = {} if result.seed is None else seed_versions()
    properties = [
        ("verdict", result.verdict),
        ("engine", result.engine),
        ("spec_version", SPEC_VERSION),
        ("suite_version", SUITE_VERSION),
        *(("rule_set", describe(rules)) for rules in result.rule_sets),
        ("seed", result.seed),
        *((f"{name.lower()}_version", version) for name, version in versions.items()),
        ("requests", result.requests),
        *law_lines(result).items(),
        *((flag, ", ".join(names)) for flag, names in result.selection.items()),
    ]
    return [(name, value) for name, value in properties if value is not None]


def _rule_case(result: Result, number: str, command: Sequence[str]) -> Element:
    rule, chapter = result.rules[number], rule_order(number)[0]
    titles = (f"{chapter} {each.title}" for each in load_chapters() if each.number == chapter)
    title = next(titles, "Your own laws")
    case = Element("testcase", classname=f"poch.{title}", name=rule_heading(number))
    if rule.status == "fail":
        failures = [failure for failure in result.failures if failure.rule == number]
        message = safe(failures[0].message if failures else rule.reason or "failed")
        if result.passed or result.excuses(number):
            outcome = SubElement(case, "skipped", message=f"known failure: {message}")
        else:
            outcome = SubElement(case, "failure", message=message, type=number)
        outcome.text = "\n".join(failure_text(failure, command) for failure in failures)
    elif number in result.objections:
        SubElement(case, "failure", message=safe(result.objections[number]), type=number)
    elif rule.status != "pass":
        reason = f": {safe(rule.reason)}" if rule.reason else ""
        SubElement(case, "skipped", message=STATUS_WORDS[rule.status] + reason)
    return case


def _run_case(result: Result) -> Element | None:
    """A case for what no rule's case tells."""
    case = Element("testcase", classname="poch", name="the run as a whole")
    if result.verdict == "error" and (result.shortfall or not result.unjudged):
        SubElement(case, "error", message=safe(result.error or headline(result)))
    elif result.verdict == "fail" and not tally(result)["fail"] and not result.objections:
        SubElement(case, "failure", message=safe(" ".join(result.notes) or headline(result)))
    elif result.partial:
        SubElement(case, "skipped", message=f"partial: {safe(result.partial)}")
    return case if len(case) else None
