"""A run as a whole, in the words that the reports share."""

from collections import Counter, defaultdict

from poch_conformance.misreadings.misreading import known_misreadings
from poch_conformance.misreadings.played_rules import house_rules_in
from poch_conformance.properties.built_in import PROPERTIES
from poch_conformance.protocol.account import in_words, unjudged_lines
from poch_conformance.protocol.rulesets import describe, house_rules_text, named_like, rules_to_toml
from poch_conformance.protocol.seeds import seed_versions
from poch_conformance.referee.result import Closest, Result, Status
from poch_conformance.report.words import count, rule_ranges
from poch_conformance.text import printable
from poch_conformance.version import SPEC_VERSION, SUITE_VERSION

STATUS_WORDS: dict[Status, str] = {
    "pass": "passed",
    "fail": "failed",
    "not-reached": "not reached",
    "not-applicable": "not applicable",
}
_KNOWN_WORDS = {
    "failing": "is a known failure",
    "unconfirmed": "is a known failure, but unconfirmed (its game was not reproduced)",
    "mended": "now passes",
    "stale": "is now declared by the rule set",
    "unused": "is for another rule set",
}


def tally(result: Result) -> Counter[Status]:
    return Counter(rule.status for rule in result.rules.values())


def headline(result: Result) -> str:
    """The verdict as a sentence."""
    counts = tally(result)
    if result.verdict == "error" and result.unjudged and not result.shortfall:
        return f"No failure so far, but this was not judged: {in_words(result.unjudged_counts)}."
    if result.verdict == "error":
        judged = result.error and result.error.startswith("Too little")
        return "Too little could be judged." if judged else "Nothing could be judged."
    if result.verdict == "fail":
        besides = f" Not judged: {in_words(result.unjudged_counts)}." if result.unjudged else ""
        return _why_it_fails(result, counts["fail"]) + besides
    if counts["fail"]:
        return f"No new failure; {count(counts['fail'], 'rule')} known to be broken."
    if result.partial:
        return "No failure so far, but the run is not complete."
    declared = house_rules_text(declared_in(result))
    reached = f"the {count(counts['pass'], 'rule')} that this run reached"
    return f"Conforms to {reached}{f', with {declared}' if declared else ''}."


def declared_in(result: Result) -> list[str]:
    """The house rules of all the run's rule sets."""
    return list(dict.fromkeys(each for rules in result.rule_sets for each in house_rules_in(rules)))


def _why_it_fails(result: Result, broken: int) -> str:
    known = len(result.failures) - len(result.new_failures)
    if result.objections and not result.new_failures:
        listed = {entry.rule for entry in result.known if entry.status != "unused"}
        if dated := len(listed & result.objections.keys()):
            return (
                f"The baseline is out of date: {count(dated, 'known failure')} fixed or declared."
            )
        return f"No new failure, but {count(len(result.objections), 'rule')} not reached."
    if known:
        return f"Does not conform: {count(broken - known, 'rule')} broken, besides {known} known."
    return f"Does not conform: {count(broken, 'rule')} broken." if broken else "Does not conform."


def objections(result: Result) -> list[str]:
    """What fails the run besides its failures; rules with the same objection share a line."""
    rules: defaultdict[str, list[str]] = defaultdict(list)
    for rule, objection in result.objections.items():
        rules[objection].append(rule)
    return [f"{rule_ranges(numbers)}: {objection}." for objection, numbers in rules.items()]


def not_judged(result: Result) -> list[str]:
    """A line for each thing that was given and not judged."""
    return [printable(e, 3000) for e in unjudged_lines(result.unjudged, result.unjudged_counts)]


def law_lines(result: Result) -> dict[str, str]:
    """By property, and by each law of the user's own: how many replies it judged."""
    lines = {}
    for name, replies in result.laws.items():
        rules = PROPERTIES.get(name, (name,))
        if not replies and any(result.rules[rule].checks for rule in rules):
            continue  # game records have no replies, and are judged by the rules alone
        broken = any(result.rules[rule].status == "fail" for rule in rules)
        label = f"{name} ({rule_ranges(rules)})" if name in PROPERTIES else name
        lines[label] = f"{count(replies, 'reply', 'replies')} judged{', broken' * broken}"
    return lines


def closest_heading(closest: Closest) -> str:
    asked, name = named_like(closest.asked) or describe(closest.asked), named_like(closest.rules)
    heading = f"The closest rule set, when asked for {asked}"
    return f"{heading}, is {name}" if name and name != asked else heading


def closest_file(closest: Closest, *, explained: bool = True) -> str:
    """A rule-set file. Comments explain its house rules, and say what it cannot."""
    lines = []
    for each in closest.misreadings:
        kind = (
            ""
            if each in house_rules_in(closest.rules)
            else "It also plays a reading that cannot be declared, "
        )
        if kind or explained:
            lines.append(f"# {kind}{each}: {' '.join(known_misreadings()[each].claim.split())}")
    if closest.unexplained:
        rules = "one or more of " * (len(closest.unexplained) > 1) + rule_ranges(
            closest.unexplained
        )
        lines.append(f"# It would still fail {printable(rules, 500)}.")
    return rules_to_toml(closest.rules) + "".join(f"{line}\n" for line in lines)


def run_facts(result: Result) -> dict[str, list[str]]:
    """What was checked, with what, and how much; a fact that is not known is left out."""
    versions = {"spec": SPEC_VERSION, "suite": SUITE_VERSION}
    versions |= {} if result.seed is None else seed_versions()
    facts = {
        "engine": [printable(result.engine)] if result.engine else [],
        "rule set" if len(result.rule_sets) == 1 else "rule sets": [
            describe(rules) for rules in result.rule_sets
        ],
        "versions": [", ".join(f"{name} {version}" for name, version in versions.items())],
        "seed": [] if result.seed is None else [str(result.seed)],
        "requests": [f"{result.requests:,}"],
        **{flag: [printable(", ".join(names))] for flag, names in result.selection.items()},
        "baseline": [
            f"{entry.rule} {_KNOWN_WORDS[entry.status]}"
            f"{'' if entry.repeatable else ', marked as not repeatable'}: {printable(entry.reason)}"
            for entry in result.known
        ],
    }
    return {label: values for label, values in facts.items() if values}
