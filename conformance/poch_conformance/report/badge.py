"""An SVG badge that names the spec version, the rule set and the verdict."""

from html import escape

from poch_conformance.misreadings.played_rules import house_rules_in
from poch_conformance.protocol.rulesets import changed_options, describe
from poch_conformance.referee.result import Result
from poch_conformance.report.summary import headline, tally
from poch_conformance.report.words import count
from poch_conformance.version import SPEC_VERSION
from poch_ref import RuleSet

_GREY, _SLATE, _GREEN, _AMBER, _RED = "#444", "#35566f", "#24782f", "#8f6200", "#b3261e"
_PADDING = 7
_RULE_SETS_NAMED = 3
_HOUSE_RULES_NAMED = 2


def to_badge(result: Result) -> str:
    """The badge. Its tooltip spells out every option and house rule."""
    parts = [(f"Poch {SPEC_VERSION}", _GREY), (_rule_sets(result), _SLATE), _verdict(result)]
    rule_sets = "; ".join(map(describe, result.rule_sets)) or "no rule set"
    title = escape(f"Poch spec {SPEC_VERSION}, {rule_sets}. {headline(result)}")
    shapes, left = [], 0
    for text, colour in parts:
        length = _text_width(text)
        shapes.append(
            f'<rect x="{left}" width="{length + 2 * _PADDING}" height="20" fill="{colour}"/>'
            f'<text x="{left + _PADDING}" y="14" textLength="{length}">{escape(text)}</text>'
        )
        left += length + 2 * _PADDING
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{left}" height="20" role="img" '
        f'aria-label="{title}"><title>{title}</title>'
        f'<clipPath id="r"><rect width="{left}" height="20" rx="3"/></clipPath>'
        '<g clip-path="url(#r)" fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" '
        f'font-size="11">{"".join(shapes)}</g></svg>\n'
    )


def _rule_sets(result: Result) -> str:
    if not 0 < len(result.rule_sets) <= _RULE_SETS_NAMED:
        return count(len(result.rule_sets), "rule set")
    return ", ".join(map(_short_name, result.rule_sets))


def _short_name(rules: RuleSet) -> str:
    options, ids = len(changed_options(rules)), house_rules_in(rules)
    named = ids if len(ids) <= _HOUSE_RULES_NAMED else [count(len(ids), "house rule")]
    return " + ".join([rules.base, *[count(options, "option")] * bool(options), *named])


def _verdict(result: Result) -> tuple[str, str]:
    counts = tally(result)
    if result.verdict == "error":
        return "not judged" if result.shortfall or not result.unjudged else "not all judged", _GREY
    if counts["fail"]:
        return f"{count(counts['fail'], 'rule')} broken", _AMBER if result.passed else _RED
    if not result.passed:
        return "failing", _RED
    if result.partial:
        return "partial run", _AMBER
    return f"{count(counts['pass'], 'rule')} passed", _GREEN


def _text_width(text: str) -> int:
    """Near enough for Verdana at 11 pixels; `textLength` takes up the difference."""
    return round(sum(4 if char in " ,.fijlrt" else 10 if char in "mw" else 6.8 for char in text))
