"""A run as a whole, in the words that the reports share."""

from collections import Counter

from poch_conformance.protocol.rulesets import describe
from poch_conformance.referee.result import Result, Status
from poch_conformance.report.words import count
from poch_conformance.text import printable
from poch_conformance.version import SPEC_VERSION, SUITE_VERSION

STATUS_WORDS: dict[Status, str] = {
    "pass": "passed",
    "fail": "failed",
    "not-reached": "not reached",
    "not-applicable": "not applicable",
}


def tally(result: Result) -> Counter[Status]:
    return Counter(rule.status for rule in result.rules.values())


def headline(result: Result) -> str:
    """The verdict as a sentence."""
    counts = tally(result)
    if result.verdict == "error":
        return "Nothing could be judged."
    if result.verdict == "fail":
        broken = f": {count(counts['fail'], 'rule')} broken" if counts["fail"] else ""
        return f"Does not conform{broken}."
    if counts["fail"]:
        return f"No new failure; {count(counts['fail'], 'rule')} known to be broken."
    if result.partial:
        return "No failure so far, but the run is not complete."
    return f"Conforms to the {count(counts['pass'], 'rule')} that this run reached."


def run_facts(result: Result) -> dict[str, list[str]]:
    """What was checked, with what, and how much; a fact that is not known is left out."""
    facts = {
        "engine": [printable(result.engine)] if result.engine else [],
        "rule set" if len(result.rule_sets) == 1 else "rule sets": [
            describe(rules) for rules in result.rule_sets
        ],
        "versions": [f"spec {SPEC_VERSION}, suite {SUITE_VERSION}"],
        "seed": [] if result.seed is None else [str(result.seed)],
        "requests": [f"{result.requests:,}"],
    }
    return {label: values for label, values in facts.items() if values}
