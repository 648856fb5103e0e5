"""What may be left out when views are compared: times and opaque ids, and nothing else.

An id is known by how it behaves, not by its looks: it is another in each run of a game, and never
comes back. A word that is drawn from a few, such as a card or a hint, soon does.
"""

import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from itertools import pairwise

import attrs

from poch_conformance.privacy.parts import Part
from poch_conformance.privacy.unpacking import NUMBER, TIME
from poch_ref import Game

_NAMES_OF_TIMES = """
    time timestamp stamp ts t at date now since until clock timer timeout countdown deadline
    ms milli millisecond second sec nano nanosecond ns micro microsecond tick elapsed duration took
    remaining expire expiry exp iat nbf ttl age uptime idle ping latency rtt lag heartbeat
    created updated modified
""".split()  # noqa: SIM905
_NAMES_OF_SEEDS = frozenset(["seed", "rng", "prng", "rngstate", "prngstate"])
_NAMES_OF_DIGESTS = frozenset(["hash", "digest", "commit", "commitment", "sha"])
_NEAR_NOW = 40 * 24 * 3600  # seconds
_LONGEST_ID = 88  # characters: 512 bits in base64. A longer word is likely to hold more than an id
_SHORTEST_ID = 4  # but for a serial number; anything shorter is drawn from too few to be an id
_LEADING_ZEROS = 3  # that one id may lack, and so be shorter than the next
_COMMON = 4  # a value that varied in so many games is drawn from a few
_ENOUGH_GAMES = 3
_OWN_HAND = "its own hand"


@attrs.define
class Noise:
    """What the runs so far have shown of the way in which an engine's views vary."""

    clocks: set[tuple[str, str]] = attrs.Factory(set)  # places in which a time has changed
    unordered: set[str] = attrs.Factory(set)  # places of lists that come in any order
    _varied: Counter[object] = attrs.Factory(Counter)  # in how many games, by a part's name
    _labels: set[object] = attrs.Factory(set)
    _varying: set[object] = attrs.Factory(set)  # in this game

    def next_game(self) -> None:
        self._varied.update(self._varying)
        self._varying = set()

    def ids_among(self, runs: Sequence[set[object]]) -> set[object]:
        """Of the names in each of these runs, those that come in one stretch and never again."""
        varying = set[object]().union(*runs) - set.intersection(*runs)
        gone, back = set[object](), set[object]()
        for before, names in pairwise(runs):
            back |= names & gone
            gone |= before - names
        self._varying |= varying
        fresh = (name for name in varying - back if self._varied[name] < _COMMON)
        short = {name for name in varying if len(_word_of(name)) < _SHORTEST_ID}
        return set(filter(_could_be_an_id, fresh)) - (short - _serial_numbers(short, runs))

    def labels_in(self, runs: Sequence[set[object]]) -> list[set[object]]:
        """Of the names in each view before the deal, those that are drawn anew for each game.

        A guest's name, say, was chosen before the engine knew the cards, so it is as good as an id.
        """
        self._labels |= set[object]().union(*runs) - set.intersection(*runs)
        return [names & self._labels for names in runs]

    def learn_clocks(self, runs: Sequence[Sequence[Part]]) -> None:
        """`runs` has the leaves of each run of one and the same game."""
        numbers = [{part.name: part for part in run if part.is_number} for run in runs]
        always, changed = set.intersection(*map(set, numbers)), list[Part]()
        for run in numbers:
            changed += (run[name] for name in run.keys() - always)
        # Where random ids of ten digits stand, one of them may look like the present by chance.
        of_ids = {(e.place, e.after) for e in changed if len(e.word) >= 10 and not _is_time(e)}
        self.clocks |= {(part.place, part.after) for part in changed if _is_time(part)} - of_ids

    def is_clock(self, part: Part) -> bool:
        return part.is_number and (part.place, part.after) in self.clocks and _is_time(part)


def _word_of(name: object) -> str:
    return str(name[-1] if isinstance(name, tuple) else name)


def _serial_numbers(names: set[object], runs: Sequence[set[object]]) -> set[object]:
    """Those of the names that are numbers in a place where they only grow from run to run."""
    numbers = {name for name in names if isinstance(name, tuple) and _word_of(name).isdigit()}
    highest: dict[object, int] = {}
    falling = set[object]()
    for run in runs:
        now = {name[:-1]: int(name[-1]) for name in sorted(numbers & run, key=lambda e: int(e[-1]))}
        falling |= {place for place, number in now.items() if number < highest.get(place, 0)}
        highest |= now
    return {name for name in numbers if name[:-1] not in falling}


def _could_be_an_id(name: object) -> bool:
    word = _word_of(name)
    if NUMBER.fullmatch(word) and "." in word:  # a fraction measures something
        return False
    pieces = re.split("[-_/]", word)
    return sum(len(each) for each in pieces if not re.fullmatch("[a-z]+", each)) <= _LONGEST_ID


def _is_time(part: Part) -> bool:
    if TIME.fullmatch(part.word) or _is_named_as_a_time(part.place, part.after):
        return True
    return _unix_time(float(part.word)) is not None


def _unix_time(number: float) -> float | None:
    """In seconds, if the number is near the present in some unit."""
    seconds = (number / unit for unit in (1, 10**3, 10**6, 10**9))
    return next((each for each in seconds if abs(each - time.time()) < _NEAR_NOW), None)


def seconds_ahead(word: str, now: float) -> float | None:
    """How far off a time is. A span counts as milliseconds, so that only a long one matters."""
    with suppress(ValueError, OverflowError, OSError):
        if not NUMBER.fullmatch(word):
            return datetime.fromisoformat(word).timestamp() - now
        moment = _unix_time(float(word))
        return float(word) / 1000 if moment is None else moment - now
    return None


@lru_cache(maxsize=4096)
def _is_named_as_a_time(place: str, after: str) -> bool:
    keys = [key for key in place.split(".") if key != "*"]
    words = _words_of([*keys[-2:], after])
    return any(word in _NAMES_OF_TIMES or word.startswith("time") for word in words)


def is_named_as_a_seed(place: str, after: str = "") -> bool:
    words = {*_words_of([place, after])}
    return bool(words & _NAMES_OF_SEEDS) and not words & _NAMES_OF_DIGESTS


def _words_of(names: Iterable[str]) -> Iterator[str]:
    """`turnTimers` and `turn_timers` both have `turn` and `timer`."""
    for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", " ".join(names)):
        yield from (word.lower(), word.lower().removesuffix("s"))


@attrs.define
class IdWatch:
    """Looks for ids that may stand for cards, since nobody can tell what those give away."""

    _counts: dict[str, set[str]] = attrs.Factory(dict)  # by place: what the ids always numbered
    _rounds: dict[str, set[object]] = attrs.Factory(dict)
    _lengths: dict[str, set[int]] = attrs.Factory(dict)
    _shared: set[str] = attrs.Factory(set)  # places with several ids, which may be of several kinds

    def note(self, ids: Iterable[Part], games: Sequence[Game], seat: int) -> None:
        """`games` is the round up to the view, from its deal on."""
        by_place: dict[str, set[str]] = {}
        for part in ids:
            by_place.setdefault(part.place, set()).add(part.word)
        for place, words in by_place.items():
            fitting = {*_as_many_as(len(words), games, seat)}
            self._counts[place] = self._counts.get(place, fitting) & fitting
            if len(words) > 1 and self._counts[place]:
                self._rounds.setdefault(place, set()).add(games[0].hands)
            lengths = (len(word) for word in words if len(word) >= 16 and word.isalnum())
            self._lengths.setdefault(place, set()).update(lengths)
            if len(words) > 1:
                self._shared.add(place)

    def doubts(self) -> Iterator[tuple[str, str]]:
        """Each place, and what is doubtful about it."""
        for place, fitting in self._counts.items():
            is_seen_often = len(self._rounds.get(place, ())) >= _ENOUGH_GAMES
            if fitting and _OWN_HAND not in fitting and is_seen_often:
                yield place, "has an id for each hidden card, which might tell the card"
            elif self._has_many_lengths(place):
                yield place, "has ids of many lengths, so they may hold more than an id"

    def _has_many_lengths(self, place: str) -> bool:
        lengths = self._lengths[place]
        if place in self._shared or not lengths:
            return len(lengths) > _ENOUGH_GAMES
        return max(lengths) - min(lengths) > _LEADING_ZEROS


def _as_many_as(ids: int, games: Sequence[Game], seat: int) -> Iterator[str]:
    """The groups of cards of which there are as many as there are ids."""
    game = games[-1]
    sizes = [len(hand) for hand in game.hands]
    if ids >= sum(sizes) - sizes[seat]:
        yield "all the other hands, or more"
    if len(game.pack) - sum(map(len, games[0].hands)) - ids in (0, 1):  # one may be turned
        yield "the undealt cards"
    for other in (each for each, size in enumerate(sizes) if size == ids):
        yield f"the hand of seat {other}"
        yield _OWN_HAND if other == seat else f"the hand {(other - seat) % len(sizes)} to the left"
