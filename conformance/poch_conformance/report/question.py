"""A question as it was typed, read as the things that it asks about."""

from collections.abc import Sequence
from functools import cache

import attrs

from poch_conformance.report.everyday_words import EVERYDAY_WORDS, STOP_WORDS
from poch_conformance.report.glossary import load_glossary
from poch_conformance.report.text_index import Phrase, stems_of, words_of

_MOST_WORDS = 60  # each costs a few queries


@attrs.frozen
class Topic:
    """A word or phrase of the question, and other ways to say it."""

    typed: Phrase
    terms: tuple[Phrase, ...] = ()  # the glossary's, which mean the same
    related: tuple[Phrase, ...] = ()  # from the everyday words, which may


def topics_of(question: str) -> list[Topic]:
    """Each word that is no stop word, and each phrase that the spec says otherwise, in order."""
    words = words_of(question)[:_MOST_WORDS]
    stems = [" ".join(each) for each in stems_of(words)]
    terms, related = _wordings()
    topics: dict[str, Topic] = {}
    for start, word in enumerate(words):
        for end in range(start + 1 + (word in STOP_WORDS), len(words) + 1):
            key = " ".join(stems[start:end])
            if end == start + 1 or key in terms or key in related:
                topic = Topic(words[start:end], terms.get(key, ()), related.get(key, ()))
                topics.setdefault(key, topic)
    return list(topics.values())


@cache
def _wordings() -> tuple[dict[str, tuple[Phrase, ...]], dict[str, tuple[Phrase, ...]]]:
    named = [(name, (term.english,)) for term in load_glossary() for name in term.names]
    return _by_stems(named), _by_stems(list(EVERYDAY_WORDS.items()))


def _by_stems(rows: Sequence[tuple[str, tuple[str, ...]]]) -> dict[str, tuple[Phrase, ...]]:
    table: dict[str, tuple[Phrase, ...]] = {}
    for stems, (_, said) in zip(stems_of(typed for typed, _ in rows), rows, strict=True):
        key = " ".join(stems)
        table[key] = (*table.get(key, ()), *map(words_of, said))
    return table
