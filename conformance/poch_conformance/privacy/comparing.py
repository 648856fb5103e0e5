"""Compares one seat's views in several runs of a game and of its twin.

Each view is restated as facts that do not depend on its times and ids. A fact that is one way in
every run of the game, and another way in every run of the twin, is a leak.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from enum import IntEnum
from typing import NamedTuple

import attrs

from poch_conformance.privacy.noise import Noise, seconds_ahead
from poch_conformance.privacy.parts import Part, Splitter, texts_in
from poch_conformance.privacy.unpacking import NUMBER

_LEFT_OUT = "(a time or an id)"
_LONGEST_READ = 2000  # characters of one word
_LEAST_TIME_APART = 1.0  # seconds; an honest engine may think a little longer in one game
_SHORTEST_UNIQUE = 6  # two shorter numbers may be equal by chance, as two counters can be


class About(IntEnum):
    """What a fact is about. A leak is reported by the first kind that shows it."""

    WORD = 0  # how often a word stands in a place
    PIECE = 1  # the same for a piece of an id, and for its characters in any order
    PATH = 2  # what stands at one path, and in which order an object has its keys
    WHOLE = 3  # all that a list, an object or a text holds
    LINK = 4  # where else an id stands


class Fact(NamedTuple):
    about: About
    place: str
    detail: object


@attrs.define
class Portrait:
    """One view. `facts` say all but its times and ids; `clues` look into those as well."""

    facts: Counter[Fact] = attrs.Factory(Counter)
    clues: dict[Fact, object] = attrs.Factory(dict)
    ids: list[Part] = attrs.Factory(list)
    in_any_order: Counter[Fact] = attrs.Factory(Counter)  # as the facts about wholes would be

    def __getitem__(self, fact: Fact) -> object:
        return self.facts.get(fact) or self.clues.get(fact)


@attrs.frozen
class Comparison:
    """`suspects` have differed in each run so far. `varying` differ between runs of one game."""

    suspects: list[Fact]
    varying: list[Fact]
    ours: Portrait
    theirs: Portrait

    @property
    def is_plain(self) -> bool:
        """Whether a difference lies in the open, rather than in an id or a list in random order."""
        return any(
            each in self.ours.facts or each in self.theirs.facts or type(self.ours[each]) is float
            for each in self.suspects
        )


class ViewOfRun(NamedTuple):
    is_twin: bool
    view: object
    before_the_deal: object
    received: float  # Unix time


def compare(runs: Sequence[ViewOfRun], noise: Noise) -> Comparison:
    """`runs` come in the order in which they were played."""
    views, earlier = [run.view for run in runs], [run.before_the_deal for run in runs]
    unchanging = set.intersection(*({*texts_in(view)} for view in views))
    ids = [set[object]() for _ in runs]
    for numbers in (False, True):  # words come first: a number's place is told without their ids
        splitters = [Splitter(unchanging, each) for each in ids]
        trees = [each.split(view) for each, view in zip(splitters, views, strict=True)]
        before = (each.split(view) for each, view in zip(splitters, earlier, strict=True))
        fresh = noise.ids_among([tree.names(numbers=numbers) for tree in trees])
        labels = noise.labels_in([tree.names(numbers=numbers) for tree in before])
        ids = [known | fresh | own for known, own in zip(ids, labels, strict=True)]
    sides = [[at for at, run in enumerate(runs) if run.is_twin == each] for each in (False, True)]
    for side in sides:
        noise.learn_clocks([list(trees[at].leaves()) for at in side])
    while True:
        painters = (_Painter(noise, own, run.received) for own, run in zip(ids, runs, strict=True))
        portraits = [each.portrait(tree) for each, tree in zip(painters, trees, strict=True)]
        ours, theirs = ([portraits[at] for at in side] for side in sides)
        varying = _varying(each.facts for each in ours) | _varying(each.facts for each in theirs)
        if not (shuffled := _only_shuffled(varying, ours, theirs) - noise.unordered):
            break
        noise.unordered |= shuffled
    suspects = [fact for fact in _differing(ours[0], theirs[0]) if _tells_apart(fact, ours, theirs)]
    return Comparison(_plainest_first(suspects), _plainest_first(varying), ours[0], theirs[0])


def _varying(runs: Iterable[Counter[Fact]]) -> set[Fact]:
    first, *others = runs
    return {fact for other in others for fact, _ in first.items() ^ other.items()}


def _only_shuffled(varying: set[Fact], *sides: Sequence[Portrait]) -> set[str]:
    """The places of lists that hold the same in each run of one game, but not in one order."""
    places = {fact.place for fact in varying if fact.about == About.WHOLE}
    for side in sides if places else ():
        places -= {fact.place for fact in _varying(each.in_any_order for each in side)}
    return places


def _differing(one: Portrait, other: Portrait) -> set[Fact]:
    changed = (one.facts.items() ^ other.facts.items()) | (one.clues.items() ^ other.clues.items())
    return {fact for fact, _ in changed}


def _tells_apart(fact: Fact, *sides: Sequence[Portrait]) -> bool:
    """It has one value on each side or, if it is a number, always a lower one on one side."""
    ours, theirs = ({each[fact] for each in side} for side in sides)
    ours_ahead, theirs_ahead = ([n for n in side if type(n) is float] for side in (ours, theirs))
    if len(ours_ahead) == len(ours) and len(theirs_ahead) == len(theirs):
        gaps = min(ours_ahead) - max(theirs_ahead), min(theirs_ahead) - max(ours_ahead)
        return max(gaps) >= _LEAST_TIME_APART
    if len(ours) == len(theirs) == 1:
        return True
    low, high = sorted(sorted(n for n in side if isinstance(n, Decimal)) for side in (ours, theirs))
    return len(low) + len(high) == len(ours) + len(theirs) and low[-1] < high[0]


def _plainest_first(facts: Iterable[Fact]) -> list[Fact]:
    """A difference in a whole shows in all that hold it, so the innermost comes first."""

    def order(fact: Fact) -> tuple[object, ...]:
        return fact.about, -len(fact.place) * (fact.about == About.WHOLE), fact.place, str(fact)

    return sorted(facts, key=order)


class _Painter:
    def __init__(self, noise: Noise, ids: set[object], now: float) -> None:
        self._noise, self._ids, self._now, self._portrait = noise, ids, now, Portrait()
        self._mentions = defaultdict[str, list[tuple[Part, int]]](list)  # each with its whole

    def portrait(self, tree: Part) -> Portrait:
        self._paint(tree, [])
        for word, mentions in self._mentions.items():
            if len(mentions) > 1:
                self._link(word, mentions)
        return self._portrait

    def _paint(self, part: Part, ids: list[Part]) -> int:
        """A digest of the part. `ids` collects those that stand directly in the whole around it."""
        if not part.inner:
            return hash(self._leaf(part, ids))
        portrait, own_ids = self._portrait, list[Part]()
        digests = [self._paint(each, own_ids) for each in part.inner]
        if part.word != "[]" and len(digests) == 1:  # a text of one word is that word
            ids += own_ids
            return digests[0]
        is_member, any_order = part.word == ":", hash((part.word, *sorted(digests)))
        is_ordered = is_member or not (part.is_object or part.place in self._noise.unordered)
        digest = hash((part.word, *digests)) if is_ordered else any_order
        if part.is_object:
            keys = (each.inner[0].word for each in part.inner)
            order = tuple(key for key in keys if key not in self._ids)
            portrait.clues[Fact(About.PATH, part.place, f"the order of {part.path}")] = order
        if is_member:  # a value belongs with its neighbours, and a key with its value
            ids += [each for each in own_ids if each is not part.inner[0]]
            own_ids = [each for each in own_ids if each is part.inner[0]]
        else:
            portrait.facts[Fact(About.WHOLE, part.place, digest)] += 1
            portrait.in_any_order[Fact(About.WHOLE, part.place, any_order)] += 1
        for each in own_ids:
            self._mentions[each.word].append((each, digest))
        return digest

    def _leaf(self, part: Part, ids: list[Part]) -> str:
        portrait, is_clock = self._portrait, self._noise.is_clock(part)
        is_id = not is_clock and part.name in self._ids
        word = _LEFT_OUT if is_clock or is_id else part.word
        portrait.facts[Fact(About.WORD, part.place, word)] += 1
        is_amount = part.is_number and not is_clock and NUMBER.fullmatch(part.word)
        portrait.clues[Fact(About.PATH, part.place, part.path)] = (
            Decimal(part.word) if is_amount else part.word
        )
        if is_clock and (seconds := seconds_ahead(part.word, self._now)) is not None:
            span = f"the time until {part.path}, in seconds,"
            portrait.clues[Fact(About.PATH, part.place, span)] = round(seconds, 3)
        if is_id:
            ids.append(part)
            portrait.ids.append(part)
        if is_id or len(part.word) > _LONGEST_READ / 30:
            portrait.clues.update(_pieces(part))
        return word

    def _link(self, word: str, mentions: list[tuple[Part, int]]) -> None:
        """Which player an id names is no secret, but `best_hand` may name it too."""
        firsts = {part.place: part for part, _ in reversed(mentions)}.values()
        for part, _ in mentions:
            for other in (each for each in firsts if each is not part):
                link = f"{part.path} has the same id as {other.path}"
                self._portrait.clues[Fact(About.LINK, min(part.place, other.place), link)] = True
        if len(word) >= _SHORTEST_UNIQUE or not word.isdigit():
            wholes = tuple(sorted((part.place, whole) for part, whole in mentions))
            for place in {place for place, _ in wholes}:
                self._portrait.facts[Fact(About.LINK, place, wholes)] += 1


def _pieces(part: Part) -> Iterator[tuple[Fact, object]]:
    """A word that differs in every run may still have something in it that does not."""
    word = part.word[:_LONGEST_READ]
    for piece in ("".join(sorted(word)), *re.findall(r"[^\W_]+", word)):
        yield Fact(About.PIECE, part.place, piece), 1
    for at in range(0, len(word), 2):
        yield Fact(About.PATH, part.place, f"{part.path} (character {at + 1})"), word[at : at + 2]
