"""The rules, entries and sections of the spec that best answer a question."""

from collections import defaultdict
from difflib import get_close_matches
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import attrs

from poch_conformance.misreadings.misreading import catalogued
from poch_conformance.options.records import RECORDS
from poch_conformance.protocol.rulesets import settings_of
from poch_conformance.report.background import background_sections
from poch_conformance.report.everyday_words import STOP_WORDS, WEAK_WORDS
from poch_conformance.report.glossary import load_glossary
from poch_conformance.report.option_words import requirement_words
from poch_conformance.report.prose import plain
from poch_conformance.report.question import Topic, topics_of
from poch_conformance.report.rule_subjects import RULE_SUBJECTS
from poch_conformance.report.text_index import Phrase, TextIndex
from poch_conformance.spec.passages import load_passages
from poch_conformance.spec.register import SOURCES, Entry, load_register
from poch_conformance.spec.rules import Rule, load_chapters, spec_rules
from poch_ref import RuleSet

# Tuned on tests/cli/questions.txt.
_FIELD_WEIGHTS = (4.0, 2.0, 0.7, 0.4, 3.0)  # in the order of `_Fields`
_TITLE = 0.9  # a title is also scored alone, or a long text would drown it
_REWORDED = 0.9  # the spec's word, against the one that was typed
_PHRASE = 1.7  # a known phrase is surer than a single word
_WEAK = 0.4  # a word of `WEAK_WORDS`
_NEAR = 0.4  # two neighbours of the question that are neighbours in the text too
_LINKED = 0.12  # what a rule gains from its best entry, and an entry from its best rule
_COVERAGE = 0.8  # how much it counts to have all of the question's words
_ASIDE = 0.6  # the laws, the protocol and the background: most questions are about play
_OTHER_GAME = 0.6
_WEAKEST = 0.35  # of the best score; below it a match is noise
_LAST_CHAPTER_OF_PLAY = 7


class _Fields(NamedTuple):
    title: str
    opening: str
    rest: str
    hints: str = ""  # what others have said of it, in their own words
    subject: str = ""


@attrs.frozen
class Page:
    """What a search can find. `poch explain NAME` prints it in full."""

    name: str
    title: str
    markdown: str
    fields: _Fields
    rules: tuple[str, ...] = ()  # the rule itself, or those of the entry

    def is_for(self, rules: RuleSet | None) -> bool:
        if rules is None or not self.rules:
            return True
        return any(spec_rules()[each].applies_to(settings_of(rules)) for each in self.rules)


def search(question: str, rules: RuleSet | None = None, most: int = 6) -> list[Page]:
    """The best matches, best first. Those for other games than `rules` come last."""
    pages = _pages()
    scores = _with_links(_scores(_respelled(topics_of(question))))
    for place in scores:
        scores[place] *= (1 if pages[place].is_for(rules) else _OTHER_GAME) * _weight(pages[place])
    best = sorted(scores, key=lambda place: (-scores[place], place))[:most]
    found = [pages[place] for place in best if scores[place] >= _WEAKEST * scores[best[0]]]
    return sorted(found, key=lambda page: not page.is_for(rules))


def _respelled(topics: list[Topic]) -> list[Topic]:
    """A word that is nowhere is taken for a slip, unless no word of the question is known."""
    unknown = [each for each in topics if not _topic_scores(each)]
    known = [each for each in topics if each not in unknown]
    vocabulary = _indexes()[0].vocabulary
    near = (get_close_matches(each.typed[0][:40], vocabulary, 1, 0.85) for each in unknown)
    return known and known + [each for words in near for word in words for each in topics_of(word)]


def _scores(topics: list[Topic]) -> dict[int, float]:
    """An OR of the topics, which favours the pages that have many of them."""
    total: dict[int, float] = defaultdict(float)
    covered: dict[int, set[str]] = defaultdict(set)
    for topic in topics:
        words = {*topic.typed} - STOP_WORDS or {*topic.typed}
        weight = _PHRASE if topic.typed[1:] else _WEAK if words <= WEAK_WORDS else 1
        for place, score in _topic_scores(topic).items():
            total[place] += weight * score
            covered[place] |= words - WEAK_WORDS
    for first, second in pairwise(each.typed for each in topics if len(each.typed) == 1):
        for place, score in _indexes()[0].scores_near(first, second, 2).items():
            total[place] += _NEAR * score
    return {
        place: score * max(1, len(covered[place])) ** _COVERAGE for place, score in total.items()
    }


def _topic_scores(topic: Topic) -> dict[int, float]:
    """Only the best wording counts, so a word with many synonyms weighs no more than another."""
    best = _phrase_scores(topic.typed)
    for phrase in (*topic.terms, *topic.related):
        for place, score in _phrase_scores(phrase).items():
            best[place] = max(best.get(place, 0), _REWORDED * score)
    return best


def _phrase_scores(phrase: Phrase) -> dict[int, float]:
    whole, titles = (index.scores(phrase) for index in _indexes())
    return {place: score + _TITLE * titles.get(place, 0) for place, score in whole.items()}


def _with_links(scores: dict[int, float]) -> dict[int, float]:
    """A rule and its entries tell of one thing in different words, so each speaks for the other."""
    linked: dict[int, float] = defaultdict(float)
    places = {page.name: place for place, page in enumerate(_pages())}
    for entry in load_register().values():
        for pair in ((places[entry.id], places[number]) for number in entry.rules):
            for one, other in (pair, pair[::-1]):
                linked[one] = max(linked[one], scores.get(other, 0))
    return {place: score + _LINKED * linked[place] for place, score in scores.items()}


def _weight(page: Page) -> float:
    is_play = any(spec_rules()[each].chapter <= _LAST_CHAPTER_OF_PLAY for each in page.rules)
    return 1 if is_play or page.name in load_register() else _ASIDE


@cache
def _indexes() -> tuple[TextIndex, TextIndex]:
    """Of whole pages, and of their titles and subjects."""
    fields = [page.fields for page in _pages()]
    return TextIndex(fields, _FIELD_WEIGHTS), TextIndex([f"{e.title} {e.subject}"] for e in fields)


@cache
def _pages() -> list[Page]:
    sections = [
        Page(name, heading, markdown, _Fields(heading, "", plain(markdown)))
        for name, (heading, markdown) in background_sections().items()
    ]
    rules = [_rule_page(rule, each.title) for each in load_chapters() for rule in each.rules]
    return [*rules, *map(_entry_page, load_register().values()), *sections]


def _rule_page(rule: Rule, chapter: str) -> Page:
    terms = [f"{t.english} {t.meaning}" for t in load_glossary() if rule.number in t.rules]
    short = [text for e in load_passages() if e.rule == rule.number for _, text in e.pieces]
    rest = [rule.text.partition("\n\n")[2], *terms, *short]
    needs = dict.fromkeys(each for group in rule.applies.alternatives for each in group)
    ruled = [each for each in needs if rule.number in RECORDS[each.option].rules]
    # `ties = eldest` says what rule 4.9 is about, where its title does not.
    options = dict.fromkeys(each.option for each in ruled)
    title = " ".join([rule.title, *options])
    opening = f"{rule.summary} {chapter}"
    hints = [each.claim for each in catalogued().values() if each.rule == rule.number]
    hints += map(requirement_words, ruled)
    hints += [example.caption for example in rule.examples]
    subject = RULE_SUBJECTS.get(rule.number, "")
    fields = _Fields(title, opening, plain(" ".join(rest)), plain(" ".join(hints)), subject)
    return Page(rule.number, rule.title, rule.text, fields, (rule.number,))


def _entry_page(entry: Entry) -> Page:
    rest = " ".join([entry.fields["Readings"], entry.fields["Ruling"]])
    hints = " ".join(entry.fields.get(source, "") for source in SOURCES)
    fields = _Fields(entry.title, plain(entry.question), plain(rest), plain(hints))
    return Page(entry.id, entry.title, entry.question, fields, entry.rules)
