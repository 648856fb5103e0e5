"""Plays a game and its twin again and again, until it is clear why their views differ."""

import re
from collections.abc import Sequence
from itertools import takewhile

import attrs

from poch_conformance.live.session import Session
from poch_conformance.privacy.comparing import About, Comparison, Fact, Portrait, ViewOfRun, compare
from poch_conformance.privacy.findings import LATER_ROUND, OTHER_SEED, Privacy, is_within
from poch_conformance.privacy.noise import IdWatch, Noise, is_named_as_a_seed
from poch_conformance.privacy.positions import positions
from poch_conformance.privacy.twins import RULE, changes_between
from poch_conformance.privacy.viewing import Moment, Viewing, play_again
from poch_conformance.protocol import messages as msg
from poch_conformance.referee.result import Failure
from poch_conformance.text import printable

# Whether each run is the twin's. After the first four the order never repeats itself, so no clock
# or counter keeps step with it, and a value that is drawn by lot does so once in 10**11 times.
_RUNS = [False, True, False, True, *(number.bit_count() % 2 == 1 for number in range(4, 40))]
_LOOKS = (4, 6, 10, 18, len(_RUNS))  # the views are compared after so many runs
_MOST_LEAKS = 6
# Random ids and orders often tell twins apart by chance for a few runs, and each run costs a game.
_LEADS_FOLLOWED, _THEN_ONE_GAME_IN = 6, 5
_UNCOMPARED = "differs between runs of one game, and is neither a time nor an id"
_UNREPEATED = "differs between twin games that could not be played again"
_UNFINISHED = "differs between twin games, and more requests are needed to tell why"
_OF_THE_SHUFFLE = "changes with the engine's shuffle or its seed, and may give the cards away"


class ViewJudge:
    """`wants_labels` turns true once views have varied in what may be a label: see `Noise`."""

    def __init__(self, session: Session, found: Privacy) -> None:
        self._session, self._found = session, found
        self.noise, self._ids = Noise(), IdWatch()
        self.wants_labels = False
        self._games = self._false_leads = 0

    def judge(self, pairs: Sequence[tuple[Moment, Moment]]) -> None:
        """Moments of one game, each with its twin. Both are played again while a doubt is left."""
        pairs = [(one, other) for one, other in pairs if one.is_twin_of(other)]
        for one, other in (pair for pair in pairs if pair[0].text == pair[1].text):
            self._count(one, other)
        trials = [[one, other] for one, other in pairs if one.text != other.text]
        self._games += 1
        for runs in _LOOKS:
            self._play_until(runs, trials)
            trials = [moments for moments in trials if self._is_open(moments, runs)]
            if runs >= _LOOKS[2]:  # the first that is still open will do, and is the shortest
                trials = trials[:1]

    def _play_until(self, runs: int, trials: list[list[Moment]]) -> None:
        """A computer player may choose otherwise, so a run may end before some moments."""
        misses = 0
        while short := [moments for moments in trials if len(moments) < runs]:
            side = _RUNS[len(short[-1])]
            again = play_again(self._session, short[-1][side].viewing)
            before = len(short[-1])
            for moments in (each for each in short if _RUNS[len(each)] == side):
                wanted = moments[side]
                moment = again.get(len(wanted.viewing.course))
                if moment and moment.is_repeat_of(wanted):
                    moments.append(moment)
            misses += len(short[-1]) == before
            if misses > 6 * (before - 1) or (misses and before == 2 and _is_shuffled(short[-1][0])):
                trials, misses = [each for each in trials if each is not short[-1]], 0

    def _is_open(self, moments: list[Moment], runs: int) -> bool:
        """Compare the runs so far, and say whether more are needed."""
        one, other = moments[:2]
        found = self._found
        if len(moments) < runs and _is_shuffled(one):  # the seed does not fix the shuffle
            return False
        sides = zip(_RUNS, moments, strict=False)
        views = [
            ViewOfRun(side, each.view, each.before_the_deal, each.received) for side, each in sides
        ]
        comparison = compare(views, self.noise)
        for place in [each for each, why in found.uncompared.items() if why == _UNFINISHED]:
            del found.uncompared[place]
        suspects = comparison.suspects
        if _is_shuffled(one):  # the order of a hand that was supplied may be any
            suspects[:] = [fact for fact in suspects if fact.about <= About.PIECE]
        is_noisy = comparison.is_plain if len(moments) < runs else comparison.varying
        if is_noisy and not (suspects and len(moments) == runs) and 0 not in one.viewing.views:
            self.wants_labels = True
            if self._judged_with_labels(one, other) or len(moments) < runs:
                return False
        if len(moments) < runs:
            if comparison.is_plain:
                self._doubt(suspects[0].place, _UNREPEATED)
            return False
        if suspects and runs == _LOOKS[0] and not comparison.is_plain:
            self._false_leads += 1  # or else it is a leak, and the count no longer matters
            if self._false_leads > _LEADS_FOLLOWED and self._games % _THEN_ONE_GAME_IN:
                suspects = []
        is_new = comparison.varying and comparison.varying[0].place not in found.uncompared
        if not suspects and is_new and runs < _LOOKS[2]:  # more runs may show that it is an id
            return True
        if not suspects:
            self._settle(comparison, one, other)
            return False
        is_likely = comparison.is_plain or runs >= _LOOKS[2]
        if is_likely and not self._is_news(suspects, one):
            return False
        if runs == len(_RUNS):
            self._convict(comparison, one, other)
            return False
        if is_likely:  # the requests may run out before the proof
            self._doubt(suspects[0].place, _UNFINISHED)
        return True

    def _judged_with_labels(self, *pair: Moment) -> bool:
        """Judge the pair afresh, with a view before the deal. False if that cannot be had."""
        viewings = [attrs.evolve(e.viewing, views=e.viewing.views | {0}) for e in pair]
        one, other = (play_again(self._session, each).get(len(each.course)) for each in viewings)
        if not (one and other and 0 in one.viewing.views):
            return False
        self.judge([(one, other)])
        return True

    def _settle(self, comparison: Comparison, moment: Moment, twin: Moment) -> None:
        """Nothing tells the twins apart. What had to be left out, to find that?"""
        for fact in comparison.varying[:1]:
            self._doubt(fact.place, _UNCOMPARED)
        for part in comparison.ours.ids:
            if is_named_as_a_seed(part.place, part.after):
                self._doubt(part.place, "is called a seed, and may be that of the shuffle")
        self._ids.note(comparison.ours.ids, moment.games, moment.viewing.seat)
        self._found.card_ids = dict(self._ids.doubts())
        self._count(moment, twin)

    def _count(self, moment: Moment, twin: Moment) -> None:
        self._session.evidence.checks[RULE] += 1
        game = moment.games[-1]
        self._found.compared[OTHER_SEED if _is_shuffled(moment) else game.phase] += 1
        self._found.compared[LATER_ROUND] += game.round.number > 1
        hands = enumerate(zip(game.hands, twin.games[-1].hands, strict=True))
        changed = (seat for seat, (ours, theirs) in hands if {*ours} != {*theirs})
        seat, refused = moment.viewing.seat, moment.viewing.course[-1].refused
        self._found.positions.update(positions(game, seat, changed, refused=refused))

    def _doubt(self, place: str, why: str) -> None:
        self._found.uncompared.setdefault(place, why)

    def _is_news(self, suspects: list[Fact], moment: Moment) -> bool:
        """Whether a leak here would be a new one, or a known one in a far shorter game."""
        leaks = self._found.leaks
        if (
            _is_shuffled(moment)
            and self._found.uncompared.get(suspects[0].place) == _OF_THE_SHUFFLE
        ):
            return False
        is_shorter = (
            2 * len(moment.steps) < len(leaks[path].game) - 4
            for path in _plainest_by_path(suspects)
            if path in leaks
        )
        return any(is_shorter) or (len(leaks) < _MOST_LEAKS and bool(self._elsewhere(suspects)))

    def _elsewhere(self, suspects: list[Fact]) -> list[Fact]:
        """Those that no leak so far accounts for. A whole differs wherever a leak reaches."""
        leaks = self._found.leaks
        plain = (fact for fact in suspects if fact.about <= About.PATH or not leaks)
        return [fact for fact in plain if not any(is_within(each, _path(fact)) for each in leaks)]

    def _convict(self, comparison: Comparison, one: Moment, other: Moment) -> None:
        suspects, seat = comparison.suspects, one.viewing.seat
        if _is_shuffled(one):
            suspects = [fact for fact in suspects if _tells_the_seed(fact, one.viewing)]
            for fact in comparison.suspects[:1] if not suspects else ():
                self._doubt(fact.place, _OF_THE_SHUFFLE)
            what = f"seat {seat} is shown the seed of the shuffle, from which all the hands follow"
            twin = "has the same cards and another seed"
        else:
            what = f"what seat {seat} is shown depends on cards that it may not see"
            twin = f"is the same but that {changes_between(one.games[0], other.games[0])}"
        by_path = _plainest_by_path(self._elsewhere(suspects) or suspects)
        for path, facts in list(by_path.items())[:_MOST_LEAKS]:
            here, there = (_told(facts, each) for each in (comparison.ours, comparison.theirs))
            self._found.leaks[path] = Failure(
                rule=RULE,
                message=f"{what}, at `{printable(facts[0].place)}`",
                expected=f"the same in both games; in this one {here}",
                got=f"{there}, in a twin game that {twin}",
                game=tuple(step.exchange for each in (one, other) for step in each.steps),
                steps=one.round,
                marks=frozenset([path]),
            )


def _is_shuffled(moment: Moment) -> bool:
    return moment.viewing.course[0].request == msg.DealRequest()


def _tells_the_seed(fact: Fact, viewing: Viewing) -> bool:
    seed = viewing.new.seed or 0
    is_spelt = str(seed) in str(fact.detail) or f"{seed:x}" in str(fact.detail).lower()
    return (is_spelt and fact.about <= About.PIECE) or is_named_as_a_seed(fact.place)


def _path(fact: Fact) -> str:
    """The keys that lead to it, up to one that is data, such as a card or a seat's number.

    If a leak only changes the order of a list, all the keys of its items differ.
    """
    place = fact.place if fact.about <= About.PIECE else fact.place.partition("[")[0]
    first, *keys = re.sub(r"\[[^\]]*\]|\d+", "", place).split(".")
    return ".".join([first, *keys[:1], *takewhile(lambda key: len(key) > 2, keys[1:])])


def _plainest_by_path(facts: list[Fact]) -> dict[str, list[Fact]]:
    """One leak has many places, so each path in the view is told of once, by its first place."""
    by_path: dict[str, list[Fact]] = {}
    for fact in (each for each in facts if each.about == facts[0].about):
        alike = by_path.setdefault(path := _path(fact), [])
        alike += [fact] if not alike or alike[0].place == fact.place else []
        if fact.about > About.WORD and len(by_path) > 1:  # these differ wherever a leak reaches
            del by_path[path]
    return by_path


def _told(facts: list[Fact], portrait: Portrait) -> str:
    """What one view has of these facts, which are of one kind and one place."""
    fact, there = facts[0], [each for each in facts if portrait[each]]
    if fact.about <= About.PIECE:
        words = [str(each.detail) for each in there for _ in range(portrait.facts[each] or 1)]
        text = f"it has {' '.join(words)}" if words else "it has none of that"
    elif fact.about == About.PATH:
        text = f"{fact.detail} is {'missing' if portrait[fact] is None else portrait[fact]}"
    else:
        links = (each.detail for each in there if isinstance(each.detail, str))
        text = next(links, "its parts are put together in a way of their own")
    return printable(text, 300)
