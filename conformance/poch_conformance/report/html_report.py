"""The report as one web page, with each failure drawn move by move."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import msgspec
from markupsafe import Markup

from poch_conformance.protocol.codec import encode_reply, encode_request
from poch_conformance.protocol.messages import Broken
from poch_conformance.protocol.rulesets import describe
from poch_conformance.referee.result import Failure, Result
from poch_conformance.report import markup, summary
from poch_conformance.report.case import Case, Fact, safe
from poch_conformance.report.frames import blamed_frame, frames_of, parting_rows, twin_scenes
from poch_conformance.report.json_report import plain_sample
from poch_conformance.report.last_rounds import twin_of
from poch_conformance.report.pages import render_page
from poch_conformance.report.standing import STANDING_WORDS, standings
from poch_conformance.report.summary import headline, law_lines, run_facts
from poch_conformance.spec.rules import load_chapters, spec_rules

_LINK_TO_THE_SPEC = re.compile(r'<a href="#\D[^"]*">(.*?)</a>', re.DOTALL)


class Listed(NamedTuple):
    """A fault's place on the page. `excuse` is the baseline's reason, if the fault is known."""

    case: Case
    anchor: str
    excuse: str | None
    meant: list[Fact]  # how to declare the difference; each ends with a line to paste
    advice: list[Fact]  # the rest


def to_html(result: Result, *, command: Sequence[str] = ()) -> str:
    """The page. `command` names the engine, in the line that replays a failure."""
    chapters = [
        (chapter, [rule for rule in chapter.rules if rule.number in result.rules])
        for chapter in load_chapters()
    ]
    standing = standings(result)
    return render_page(
        "report",
        result=result,
        headline=headline(result),
        objections=summary.objections(result),
        not_judged=summary.not_judged(result),
        facts=run_facts(result),
        standing=standing,
        by_status={
            status: [number for number in standing if standing[number] == status]
            for status in STANDING_WORDS
        },
        laws=law_lines(result),
        status_words=STANDING_WORDS,
        faults=_listed(result, command),
        chapters=[(chapter, rules) for chapter, rules in chapters if rules],
        spec=spec_rules(),
        closest={
            summary.closest_heading(each): summary.closest_file(each)
            for each in result.closest
            if each.rules != each.asked
        },
        rule_text=_rule_text,
        ticked=markup.ticked,
        link_rules=markup.link_rules,
        frames_of=frames_of,
        blamed_frame=blamed_frame,
        twin_scenes=twin_scenes,
        parting_rows=parting_rows,
        raw_data=_raw_data,
        describe=describe,
        printable=safe,
    )


def _listed(result: Result, command: Sequence[str]) -> list[Listed]:
    """The new faults, then the known ones."""
    new, seen, listed = result.new_faults, Counter[str](), []
    known = [each for failure in result.failures for each in failure.faults if each not in new]
    for place, fault in enumerate((*new, *known)):
        seen[fault.rule] += 1
        anchor = f"failure-{fault.rule}" + (f"-{seen[fault.rule]}" if seen[fault.rule] > 1 else "")
        excuse = None if place < len(new) else _excuse(result, fault)
        case = Case(fault, command)
        listed.append(Listed(case, anchor, excuse, *_advice(case)))
    return listed


def _advice(case: Case) -> tuple[list[Fact], list[Fact]]:
    """What has a line to paste, and whatever else `Case.change` has not already said."""
    meant, rest = list[Fact](), list[Fact]()
    for label, lines in case.advice_facts():
        if label in ("option", "house rule") and len(lines) > 1:
            meant.append((label, lines))
        elif label != "plays as if":
            rest.append((label, lines))
    return meant, rest


def _excuse(result: Result, fault: Failure) -> str:
    return safe("; ".join(each.reason for each in result.known if each.game == fault.known_as))


@cache
def _rule_text(number: str) -> Markup:
    """A rule's whole text. Of the spec, this page has only the rules to link to."""
    return Markup(_LINK_TO_THE_SPEC.sub(r"\1", markup.markdown(spec_rules()[number].text)))


def _raw_data(case: Case) -> list[str]:
    """The last request and reply as JSON, a twin game's too, and a shuffle's counts."""
    exchanges = [step.exchange for step in case.steps[-1:] if not case.failure.step]
    exchanges += case.failure.game[-1:] if twin_of(case.failure) else ()
    lines = []
    for request, reply, _ in exchanges:
        lines.append(encode_request(request).decode())
        if isinstance(reply, Broken):
            lines.append(reply.raw or "(no reply)")
        else:
            lines.append(encode_reply(request.id, reply).decode())
    if sample := plain_sample(case.failure):
        lines.append(msgspec.json.encode(sample).decode())
    return [safe(line.strip()) for line in lines]
