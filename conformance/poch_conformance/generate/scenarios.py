"""A scenario is the plan of one game: the table, the kind of cards, and the players' intentions."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Literal, NamedTuple

import attrs

from poch_conformance.generate.deal_builders import THEMES
from poch_conformance.generate.players import BETTING_STYLES
from poch_conformance.generate.stacks import POOLS, STACKS

Until = Literal["deal", "sweepstake", "betting", "end"]

SHUFFLED = "shuffled"  # the engine's own deal
SCREENED = "screened"  # the engine's own deal, played only if it has something rare
PHASES: dict[Until, tuple[str, ...]] = {
    "deal": (),
    "sweepstake": ("ante",),
    "betting": ("ante", "bet"),
    "end": ("ante", "bet", "play"),
}


class RoundPlan(NamedTuple):
    cards: str
    style: str
    phases: tuple[str, ...]  # that are played
    probing: float
    is_last: bool


@attrs.frozen
class Scenario:
    """Each round takes the next of `cards` and of `styles`; the last is played `until` then.

    `probing` is the chance of illegal moves at each turn. `seed` settles all other choices.
    If the game `breaks_off`, it goes on for that many turns more, and is then left as it stands.
    """

    players: int
    dealer: int | None
    stacks: str
    pools: str
    cards: tuple[str, ...]
    styles: tuple[str, ...]
    rounds: int
    until: Until
    probing: float
    seed: int
    breaks_off: int | None = None
    sends_seed: bool = True

    @property
    def shuffles_first(self) -> bool:
        """Whether the engine is to deal the first round itself."""
        return self.cards[0] in (SHUFFLED, SCREENED)

    def plans(self) -> Iterator[RoundPlan]:
        for n in range(self.rounds):
            cards, style = self.cards[n % len(self.cards)], self.styles[n % len(self.styles)]
            last = n == self.rounds - 1
            yield RoundPlan(cards, style, PHASES[self.until if last else "end"], self.probing, last)


@attrs.frozen
class Situation:
    """A family of scenarios: each field lists what to choose from, likelier choices repeated."""

    share: float  # of the requests
    cards: Sequence[str] = (*THEMES, SHUFFLED, SHUFFLED)
    styles: Sequence[str] = tuple(BETTING_STYLES)
    stacks: Sequence[str] = STACKS
    pools: Sequence[str] = POOLS
    rounds: Sequence[int] = (1,)
    until: Sequence[Until] = ("end",)
    probing: Sequence[float] = (0,)
    smallest_table: float = 0.4  # the chance of it; other tables are equally likely

    def scenario(self, sizes: Sequence[int], random: Random) -> Scenario:
        choice = random.choice
        players = sizes[0] if random.random() < self.smallest_table else choice(sizes)
        kinds = min(max(self.rounds), 4)
        return Scenario(
            players=players,
            dealer=random.randrange(players),
            stacks=choice(self.stacks),
            pools=choice(self.pools),
            cards=tuple(random.choices(self.cards, k=kinds)),
            styles=tuple(random.choices(self.styles, k=kinds)),
            rounds=choice(self.rounds),
            until=choice(self.until),
            probing=choice(self.probing),
            seed=random.getrandbits(32),
        )
