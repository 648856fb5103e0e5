"""An identification as text and as JSON."""

import json
from collections.abc import Iterable
from typing import Any, TextIO

import attrs
import msgspec

from poch_conformance.identify import rule_set_space as spaces
from poch_conformance.identify.findings import Identification, OptionVerdict, Status
from poch_conformance.identify.learner import Narrowing
from poch_conformance.identify.rule_set_space import CHOICES, LIMITS, NO_LIMIT, Spans, choices_in
from poch_conformance.misreadings.played_rules import all_readings_in
from poch_conformance.protocol.account import in_words, unjudged_lines
from poch_conformance.protocol.codec import encode_reply
from poch_conformance.protocol.messages import Exchange
from poch_conformance.protocol.rulesets import describe, option_line, rules_to_json, rules_to_toml
from poch_conformance.referee.result import Failure
from poch_conformance.report.console import Console
from poch_conformance.report.story import moment_text
from poch_conformance.report.words import count, listed
from poch_conformance.text import inert, inert_json, printable

FORMAT = 1

_HEADINGS: dict[Status, tuple[str, str]] = {
    "decided": ("Decided", "green"),
    "alike": ("Decided, but for values that play alike", "green"),
    "no-effect": ("Without effect", ""),
    "undecided": ("Undecided", "yellow"),
    "fits-no-value": ("Fits no value", "red"),
}


def print_identification(found: Identification, stream: TextIO) -> None:
    """The options by status, then the deviations; the verdict comes last."""
    console = Console(stream)
    seed = "" if found.seed is None else f", seed {found.seed}"
    run = f"{count(found.requests, 'request')}, {count(found.rounds, 'round')}{seed}"
    console.write(f"{inert(printable(found.engine))}: {run}" if found.engine else run)
    for status, (heading, style) in _HEADINGS.items():
        if names := [name for name, each in found.options.items() if each.status == status]:
            console.heading(heading, count(len(names), "option"))
            for name in names:
                first, *details = _lines(name, found)
                console.paragraph(first, style)
                for line in details:
                    console.paragraph(line, "dim", indent=6)
    if declared := all_readings_in(found.rules):
        console.heading("House rules", "readings that no option has")
        for each in declared:
            console.paragraph(each.id, "green")
            console.paragraph(f"{each.claim} ({each.rule})", "dim", indent=6)
    attributed = {each.rule for verdict in found.options.values() for each in verdict.deviations}
    if others := [each for each in found.deviations if each.rule not in attributed]:
        console.heading("Other faults", "from the nearest rule set")
        for failure in others:
            console.paragraph(deviation_text(failure))
    console.write()
    for line in unjudged_lines(found.unjudged, found.unjudged_counts):
        console.write(f"{console.paint('NOT JUDGED', 'bold yellow')} {printable(line, 2000)}")
    if found.partial:
        console.paragraph(f"PARTIAL {printable(found.partial, 1000)}", "bold yellow", indent=0)
    console.paragraph(_headline(found), "bold green" if found.fits else "bold red", indent=0)


def _headline(found: Identification) -> str:
    if not found.fits:
        bases = "" if found.bases else " No one base allows all its tables and starting chips."
        return f"NO RULE SET FITS.{bases} The nearest is {describe(found.rules)}."
    undecided = sum(each.status == "undecided" for each in found.options.values())
    doubt = f" With {count(undecided, 'option')} undecided, others fit too." if undecided else ""
    if found.unjudged:
        doubt += f" But this was not judged: {in_words(found.unjudged_counts)}."
    return f"FITS {describe(found.rules)}.{doubt}"


def _lines(name: str, found: Identification) -> list[str]:
    verdict, value = found.options[name], getattr(found.rules, name)
    if verdict.status == "decided":
        shown = [_ruled_out(name, each) for each in verdict.shown]
        return [
            option_line(name, value),
            *(shown or [verdict.reason or "No other value goes with the other options."]),
        ]
    written = f"written as {json.dumps(value)}"
    if verdict.status == "fits-no-value":
        needs = [f"{_told(n)}. That needs {values_text(name, n.after)}." for n in verdict.shown]
        return [f"{name}: {written}", *needs, *map(deviation_text, verdict.deviations)]
    left = values_text(name, verdict.left)
    if verdict.status == "alike":
        return [f"{name}: {left}; {written}", *(_ruled_out(name, each) for each in verdict.shown)]
    if verdict.status == "no-effect":
        return [f"{name}: {left}; {verdict.reason}"]
    bounded = name in LIMITS and verdict.left[-1][1] == NO_LIMIT and verdict.shown
    why = ["No limit showed, and a game can only bound one from below."] if bounded else []
    return [f"{name}: {left}; {written}", *why]


def _ruled_out(name: str, narrowing: Narrowing) -> str:
    before, after = (
        spaces.union(spaces.within(name, *span) for span in each) for each in narrowing[:2]
    )
    gone = values_text(name, spaces.spans(before - after, name))
    return f"{_told(narrowing)}. That rules out {gone}."


def _told(narrowing: Narrowing) -> str:
    moment = moment_text(narrowing.game, narrowing.rounds_left_out)
    return f"{_place(narrowing.game[-1])}, {narrowing.because or moment}"


def _place(exchange: Exchange) -> str:
    return f"Line {exchange.line}" if exchange.line else f"Request {exchange.request.id}"


def deviation_text(failure: Failure) -> str:
    step = f", step {failure.step}" if failure.step else ""
    place = f"{_place(failure.game[-1])}{step}, rule" if failure.game else "Rule"
    contrast = f" Expected: {failure.expected}. Got: {failure.got}." if failure.expected else ""
    message = f"{place} {failure.rule}: {failure.message.removesuffix('.')}.{contrast}"
    return printable(message, 1500, keep_lines=True)


def identification_json(found: Identification) -> str:
    report = {
        "format": FORMAT,
        "fits": found.fits,
        "rules": rules_to_json(found.rules),
        "bases": choices_in("base", found.bases),
        "options": {name: _option_json(name, each) for name, each in found.options.items()},
        "deviations": [_deviation_json(each) for each in found.deviations],
        "engine": found.engine,
        "requests": found.requests,
        "rounds": found.rounds,
        "seed": found.seed,
        "notes": [str(each) for each in found.unjudged],
        "unjudged": [attrs.asdict(each) for each in found.unjudged],
        "unjudged_counts": dict(found.unjudged_counts),
        "partial": found.partial,
    }
    return inert_json(json.dumps(report)) + "\n"


def _option_json(name: str, verdict: OptionVerdict) -> dict[str, Any]:
    values, ranges = _values_json(name, verdict.left)
    return {
        "status": verdict.status,
        "value": values[0] if verdict.status == "decided" else None,
        "values": values,
        "ranges": ranges,
        "reason": verdict.reason,
        "shown_by": [{"text": _told(n), **_where_json(n.game)} for n in verdict.shown],
        "deviations": [each.rule for each in verdict.deviations],
    }


def _values_json(name: str, left: Spans) -> tuple[list[Any], list[list[int | None]]]:
    if name in CHOICES:
        return choices_in(name, left), []
    unlimited = [0] if name in LIMITS and left and left[-1][1] == NO_LIMIT else []
    single = [first for first, last in left if first == last < NO_LIMIT]
    ranges = [[first, last if last < NO_LIMIT else None] for first, last in left if first < last]
    return unlimited + single, ranges


def _deviation_json(failure: Failure) -> dict[str, Any]:
    fields = {name: getattr(failure, name) for name in ("rule", "message", "expected", "got")}
    return {**fields, **_where_json(failure.game)}


def _where_json(game: tuple[Exchange, ...]) -> dict[str, Any]:
    return {"line": (game and game[-1].line) or None, "game": game_json(game)}


def game_json(game: Iterable[Exchange]) -> list[Any]:
    """Requests and replies in turn, as the lines of a transcript."""
    return [
        message
        for request, reply, _ in game
        for message in (msgspec.to_builtins(request), json.loads(encode_reply(request.id, reply)))
    ]


def values_text(name: str, left: Spans) -> str:
    """`"eldest" or "split"`; `3 to 5`; `0 (no limit) or 51 and more`."""
    if name in CHOICES:
        return listed(map(json.dumps, choices_in(name, left)), "or")
    parts = []
    for first, last in left:
        if last < NO_LIMIT:
            parts.append(str(first) if first == last else f"{first} to {last}")
        elif first < NO_LIMIT or name not in LIMITS:
            parts.append(f"{first} and more")
    unlimited = name in LIMITS and left and left[-1][1] == NO_LIMIT
    return listed([*(["0 (no limit)"] if unlimited else []), *parts], "or")


def rule_set_file(found: Identification) -> str:
    """The rule-set file, with a comment on each option that the engine did not settle."""
    doubts = {"undecided": "is undecided", "fits-no-value": "fits no value"}
    comments = [
        f"# {name} {doubts[each.status]}; it stands at {json.dumps(getattr(found.rules, name))}\n"
        for name, each in found.options.items()
        if each.status in doubts
    ]
    return rules_to_toml(found.rules) + "\n" * bool(comments) + "".join(comments)
