"""`poch explain house rules`: how many there are, or those that some words pick out."""

from collections.abc import Sequence
from itertools import groupby

from poch_conformance.errors import InputError
from poch_conformance.misreadings.house_rules import applies_under, declarable
from poch_conformance.misreadings.misreading import Misreading
from poch_conformance.report.console import Console
from poch_conformance.report.prose import write_heading, write_markdown, write_table
from poch_conformance.report.question import Topic, topics_of
from poch_conformance.report.text_index import TextIndex
from poch_conformance.report.words import count
from poch_conformance.spec.rules import is_number, load_chapters, rule_order, spec_rules
from poch_conformance.text import printable
from poch_ref import RuleSet

_HOUSE_RULES = "1.14"
_NARROWING = [
    ["poch explain", "lists"],
    ["house rules tie", "those that have a word, or all of several words"],
    ["house rules 4", "those of a chapter"],
    ["house rules 4.9", "those of a rule"],
    ["house rules all", "every one"],
]


def write_house_rules(console: Console, words: str, rules: RuleSet | None) -> None:
    """With `rules`, only those for a rule of that game."""
    every = [each for each in declarable() if rules is None or applies_under(rules, each.id)]
    every.sort(key=lambda each: rule_order(each.rule))
    if not words:
        return _write_overview(console, every)
    if not (found := every if words == "all" else _matching(every, words)):
        raise InputError(
            f'no house rule{" of this game" if rules else ""} matches "{printable(words, 40)}". '
            "Try one word, a chapter or a rule; `poch explain house rules` shows the chapters."
        )
    write_heading(console, f"{len(found)} of {count(len(every), 'house rule')}")
    for number, readings in groupby(found, key=lambda each: each.rule):
        console.write()
        console.paragraph(f"For {number} {spec_rules()[number].title}", "bold")
        for each in readings:
            console.paragraph(each.id, indent=4)
            console.paragraph(each.claim, indent=6)
    console.write()
    console.paragraph(f"To see how to declare one: poch explain {found[0].id}", "dim", indent=0)
    return None


def _write_overview(console: Console, readings: Sequence[Misreading]) -> None:
    write_heading(console, f"{count(len(readings), 'house rule')} ({_HOUSE_RULES})")
    write_markdown(console, spec_rules()[_HOUSE_RULES].summary)
    rows = [
        [f"{chapter.number} {chapter.title}", str(number)]
        for chapter in load_chapters()
        if (number := sum(_is_under(each, str(chapter.number)) for each in readings))
    ]
    write_table(console, [["chapter", "house rules"], *rows])
    console.write()
    write_table(console, _NARROWING)


def _is_under(reading: Misreading, number: str) -> bool:
    return number in (reading.rule, reading.rule.partition(".")[0])


def _matching(readings: list[Misreading], words: str) -> list[Misreading]:
    chapters = {str(chapter.number) for chapter in load_chapters()}
    numbers = [word for word in words.split() if word in chapters or is_number(word)]
    topics = topics_of(" ".join(word for word in words.split() if word not in numbers))
    index = TextIndex([f"{e.id} {e.claim} {spec_rules()[e.rule].title}"] for e in readings)
    having = [_having(index, topic) for topic in topics if not _is_part(topic, topics)]
    return [
        each
        for place, each in enumerate(readings)
        if (numbers or topics)
        and (not numbers or any(_is_under(each, number) for number in numbers))
        and all(place in places for places in having)
    ]


def _is_part(topic: Topic, topics: Sequence[Topic]) -> bool:
    """As "side" is of "side pot", which the spec may say with neither word."""
    return any({*topic.typed} < {*other.typed} for other in topics)


def _having(index: TextIndex, topic: Topic) -> set[int]:
    """A list is not ranked, so loosely related words are tried only if nothing else is found."""
    same = {place for phrase in (topic.typed, *topic.terms) for place in index.scores(phrase)}
    return same or {place for phrase in topic.related for place in index.scores(phrase)}
