"""The report for programs. docs/files.md lists its fields."""

import json
from typing import Any

import attrs
import msgspec

from poch_conformance.protocol.rulesets import rules_to_json
from poch_conformance.protocol.seeds import seed_versions
from poch_conformance.referee.result import Behaviour, Closest, Failure, Known, Result
from poch_conformance.report.reading_notes import note_on
from poch_conformance.spec.rules import spec_rules
from poch_conformance.text import inert_json
from poch_conformance.version import PROTOCOL_VERSION, SPEC_VERSION, SUITE_VERSION

FORMAT = 1


def to_json(result: Result) -> str:
    """The result as one JSON object, in ASCII."""
    report = {
        "format": FORMAT,
        "verdict": result.verdict,
        "error": result.error,
        "partial": result.partial,
        "spec_version": SPEC_VERSION,
        "suite_version": SUITE_VERSION,
        "protocol": PROTOCOL_VERSION,
        "engine": result.engine,
        "rule_sets": [rules_to_json(rules) for rules in result.rule_sets],
        "seed": result.seed,
        "seed_versions": {} if result.seed is None else seed_versions(),
        "requests": result.requests,
        "properties": dict(result.cases),
        "laws": dict(result.laws),
        "unjudged": [attrs.asdict(each) for each in result.unjudged],
        "unjudged_counts": dict(result.unjudged_counts),
        "notes": result.notes,
        "selection": dict(result.selection),
        "known": [_known(entry) for entry in result.known],
        "objections": dict(result.objections),
        "closest": [_closest(each) for each in result.closest],
        "failures": [_failure(failure) for failure in result.failures],
        "rules": {number: attrs.asdict(rule) for number, rule in result.rules.items()},
    }
    return inert_json(json.dumps(report, indent=2)) + "\n"


def _known(entry: Known) -> dict[str, Any]:
    fields = attrs.asdict(entry, filter=lambda field, _: field.name != "is_old")
    return {name: value for name, value in fields.items() if value not in (True, None, (), [])}


def _closest(closest: Closest) -> dict[str, Any]:
    return {
        "asked": rules_to_json(closest.asked),
        "rules": rules_to_json(closest.rules),
        "misreadings": closest.misreadings,
        "unexplained": closest.unexplained,
    }


def _failure(failure: Failure) -> dict[str, Any]:
    rule = spec_rules().get(failure.rule)
    fields = {
        "rule": failure.rule,
        "title": rule.title if rule else failure.rule,
        "message": failure.message,
        "expected": failure.expected,
        "got": failure.got,
        "rule_set": failure.rule_set and rules_to_json(failure.rule_set),
        "candidates": failure.candidates,
        "count": failure.count,
        "fits": failure.fits,
        "does": failure.does and _behaviour(failure.does),
        "explanation": failure.explanation,
        "option": failure.option,
        "house_rule": failure.house_rule,
        "unplayed": failure.unplayed,
        "reading": (note := note_on(failure)) and note._asdict(),
        "line": failure.line,
        "step": failure.step,
        "transcript": failure.transcript,
        "expected_state": msgspec.to_builtins(failure.expected_state),
        "sample": plain_sample(failure),
        "repeatable": False if failure.repeatable is False else None,
        "behind": failure.behind or None,
        "more_faults": [_failure(each) for each in failure.more_faults] or None,
    }
    return {name: value for name, value in fields.items() if value is not None}


def _behaviour(does: Behaviour) -> dict[str, Any]:
    return attrs.asdict(does, recurse=False) | {"rows": [row._asdict() for row in does.rows]}


def plain_sample(failure: Failure) -> object:
    """A shuffle's counts as JSON values, or None."""
    return msgspec.to_builtins(dict(failure.sample), str_keys=True) if failure.sample else None
