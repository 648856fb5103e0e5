"""2.12: whether a deal depends on the one before it, as after a poor shuffle of gathered cards.

Each deal is ranked, by some measure of likeness to the last round, among a few fair deals that are
drawn here. After a fair shuffle every rank is as likely as any other, whatever the measure.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from math import log
from random import Random

import attrs

from poch_conformance.protocol.messages import Dealt

_FAIR_DEALS = 7
_DRAWS = range(_FAIR_DEALS)
_VARIANCE = _FAIR_DEALS * (_FAIR_DEALS + 2) / 3  # of the lead, if there is no tie
_TURNED, _UNDEALT = -1, -2
_MEASURES = (
    "cards that shared a hand in the last round share one again",
    "cards go to the same seat as in the last round",
    "cards go to the same place from the dealer as in the last round",
    "cards that were played one after the other go to one hand",
    "cards that were played one after the other go to neighbouring seats",
    "cards that lay side by side in a hand go to one hand",
    "cards that lay side by side in a hand go to neighbouring seats",
    "cards that were played in the last round are dealt again",
    "the same card is turned as in the last round",
    "the card that was turned in the last round is dealt",
)


@attrs.define
class Sequels:
    """`leads` sums, for each measure, the fair deals that were beaten, less those that won."""

    leads: Counter[str] = attrs.Factory(Counter)
    telling: Counter[str] = attrs.Factory(Counter)  # deals in which the measure told any two apart

    def add(self, pack: Sequence[str], last: Dealt, played: Sequence[str], dealt: Dealt) -> None:
        before, now = _places(pack, last), _places(pack, dealt)
        random, places = Random(f"{last.hands} {self.telling.total()}"), list(now.values())
        fair = (dict(zip(pack, random.sample(places, len(places)), strict=True)) for _ in _DRAWS)
        likeness = [_likeness(last, before, played, dealt, each) for each in (now, *fair)]
        for measure, (own, *others) in zip(_MEASURES, zip(*likeness, strict=True), strict=True):
            if any(other != own for other in others):
                self.telling[measure] += 1
                self.leads[measure] += sum((own > other) - (own < other) for other in others)

    def merge(self, other: "Sequels") -> None:
        self.leads.update(other.leads)
        self.telling.update(other.telling)

    def signs(self) -> Iterator[tuple[float, str, str, str]]:
        """The fields of a `Bias`. The sum of the leads is sub-Gaussian, and ties only narrow it."""
        for measure, deals in self.telling.items():
            lead = self.leads[measure]
            log_chance = -(lead**2) / (2 * deals * _VARIANCE) + log(2 * len(_MEASURES))
            share = 0.5 + lead / (2 * _FAIR_DEALS * deals)
            message = f"{measure} too {'often' if lead > 0 else 'seldom'}"
            yield (
                log_chance,
                message,
                "that it happens more than in a fair shuffle half of the time",
                f"{share:.0%} of the time, in {deals} deals",
            )


def _places(pack: Sequence[str], dealt: Dealt) -> dict[str, int]:
    places = dict.fromkeys(pack, _UNDEALT) | {dealt.turned: _TURNED}
    return places | {card: seat for seat, hand in enumerate(dealt.hands) for card in hand}


def _likeness(
    last: Dealt,
    before: Mapping[str, int],
    played: Sequence[str],
    dealt: Dealt,
    now: Mapping[str, int],
) -> tuple[int, ...]:
    """In the order of `_MEASURES`."""
    seats, moves = len(last.hands), Counter((before[card], place) for card, place in now.items())
    held = [(old, new, cards) for (old, new), cards in moves.items() if old >= 0 <= new]

    def steps(pairs: Iterator[tuple[str, str]]) -> tuple[int, int]:
        gaps = [(now[a] - now[b]) % seats for a, b in pairs if now[a] >= 0 <= now[b]]
        return gaps.count(0), gaps.count(1) + gaps.count(seats - 1)

    return (
        sum(cards * cards for cards in moves.values()),
        sum(cards for old, new, cards in held if old == new),
        sum(
            cards
            for old, new, cards in held
            if not (old - last.dealer - new + dealt.dealer) % seats
        ),
        *steps(pairwise(played)),
        *steps(pair for hand in last.hands for pair in pairwise(hand)),
        sum(now[card] >= 0 for card in played),
        now[last.turned] == _TURNED,
        now[last.turned] >= 0,
    )
