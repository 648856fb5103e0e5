"""Whether computer players look at cards that their seats may not see.

A computer player is brought to one choice in a game and in its twin. An honest player may well
choose otherwise in the two, but the hidden cards have no say in which choice comes in which game.
So, by any measure, the two choices suit their own games better than each other's just half the
time. A player that looks is told by a lead that a fair coin would not give.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from math import exp, inf, log
from random import Random
from typing import NamedTuple

import attrs
from msgspec.structs import replace

from poch_conformance.generate.deal_builders import build_deal
from poch_conformance.generate.players import Players
from poch_conformance.live.session import Session
from poch_conformance.misreadings.played_rules import legal_moves
from poch_conformance.privacy.gains import MEASURES, Measure
from poch_conformance.privacy.twins import (
    HEAD_START,
    RULE,
    as_supplied,
    changes_between,
    knowledge,
    move_in,
    phases_of,
    plays_alike,
    reshuffled,
)
from poch_conformance.privacy.viewing import play
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.notation import move_text, only_move
from poch_conformance.referee.result import Failure, Step
from poch_ref import Game

NEEDS = frozenset(["deal", "dealer"])
FALSE_ALARM = 1e-8  # for one rule set, however long the search goes on
MARK = "computer players"

_STAKES = (0.3, 0.6, 0.9)  # the parts of its purse that each of three gamblers puts on the lead
_PROOF = 2 * len(MEASURES) / FALSE_ALARM  # Ville's inequality: a fair coin pays so well that seldom
_DOUBT = 2 * len(MEASURES) / 1e-4
_WORTH_A_LOOK = 25
_FEWEST_PAIRS = 24
_MOST_BORROWED = 0.5  # of the budget, to follow a lead
_STEADY_RUNS = 14  # of each game, before its move counts as following from the cards
_MOST_STEADY_TRIES = 40
_CARDS = ("any_cards", "any_cards", "sets", "no_prizes")

_SKIPPED = (0, 0, 0, 1, 2)  # of a phase's choices, so that later ones are tried too
_MOST_CHOICES, _TWINS_TRIED = 6, 8  # in the search for one pair
_HOPE = 0.3


class Choice(NamedTuple):
    """A computer player's move. `games` is the round from its deal up to just after that move."""

    steps: tuple[Step, ...]
    games: list[Game]

    @property
    def new(self) -> msg.NewRequest:
        request = self.steps[0].exchange.request
        assert isinstance(request, msg.NewRequest)
        return request

    @property
    def supplied(self) -> msg.Hands:
        request = self.steps[1].exchange.request
        assert isinstance(request, msg.DealRequest) and request.hands
        return request.hands

    @property
    def move(self) -> str:
        return move_text(move_in(self.games[-1]).move)


@attrs.define
class Peeks:
    """`signs` counts the pairs by measure, and by whether the choices suited their own games."""

    pairs: Counter[str] = attrs.Factory(Counter)  # by phase
    signs: Counter[tuple[str, bool]] = attrs.Factory(Counter)
    examples: dict[tuple[str, bool], Failure] = attrs.Factory(dict)
    steady: str | None = None  # a pair in which the move follows from the hidden cards

    def merge(self, other: "Peeks") -> None:
        self.pairs.update(other.pairs)
        self.signs.update(other.signs)
        self.examples = other.examples | self.examples
        self.steady = self.steady or other.steady

    def lead(self) -> tuple[float, tuple[str, bool]]:
        """What gamblers who began with 1 would have won on the best sign, and that sign."""

        def winnings(measure: str, suited: bool) -> float:
            won, lost = self.signs[measure, suited], self.signs[measure, not suited]
            purses = (won * log(1 + stake) + lost * log(1 - stake) for stake in _STAKES)
            return sum(exp(min(purse, 700)) for purse in purses) / len(_STAKES)

        return max(((winnings(*sign), sign) for sign in self.signs), default=(1, ("", True)))

    def is_promising(self) -> bool:
        winnings, (measure, suited) = self.lead()
        is_one_sided = self.signs[measure, suited] > 1 and not self.signs[measure, not suited]
        return winnings >= _WORTH_A_LOOK or is_one_sided or bool(self.steady)

    def failures(self) -> Iterator[Failure]:
        winnings, sign = self.lead()
        if winnings >= _PROOF:
            won, lost = self.signs[sign], self.signs[sign[0], not sign[1]]
            example = self.examples[sign]
            yield attrs.evolve(
                example,
                message=f"the engine's computer players use cards that they may not see: {sign[0]}",
                expected="one way about as often as the other, in twin games with different moves",
                got=f"{won} pairs one way and {lost} the other, which honest players give less than"
                f" once in {1 / FALSE_ALARM:,.0f} checks. In this pair, {example.got}",
                count=won,
            )

    def doubts(self) -> Iterator[str]:
        """Signs of peeking that are no proof."""
        winnings, (measure, _) = self.lead()
        if winnings >= _DOUBT:
            yield f"needs more requests, to tell whether computer players peek: it seems {measure}"
        elif self.steady:
            yield f"a computer player's move follows from cards that it may not see: {self.steady}"

    def are_too_few(self) -> bool:
        return self.pairs.total() < _FEWEST_PAIRS


class PeekSearch:
    """`tables` holds the sizes at which the engine has chosen moves itself, and may grow."""

    def __init__(
        self, session: Session, random: Random, found: Peeks, tables: Collection[int]
    ) -> None:
        self._session, self._random, self._found, self._tables = session, random, found, tables
        self._tried, self._differed = Counter[str](), Counter[str]()
        self._steady_tries = 0

    def steps(self, budget: float = inf) -> Iterator[None]:
        """A step goes on while a lead is growing, so that a short check can prove one too."""
        link, found = self._session.link, self._found
        started, borrowed = link.sent, 0
        while sizes := [size for size in self._session.sizes if size in self._tables]:
            sent = link.sent
            self._try_a_pair(sizes, self._next_aim())
            if found.lead()[0] >= _PROOF:
                return
            is_early = found.are_too_few() and sent < started + budget * HEAD_START
            if is_early or (found.is_promising() and borrowed < budget * _MOST_BORROWED):
                borrowed += link.sent - sent
            else:
                yield

    def _next_aim(self) -> str:
        """A measure, more often one whose twins have brought different moves."""
        phases = phases_of(self._session.rules)
        names = [name for name, each in MEASURES.items() if each.phase in phases]
        rates = ((self._differed[name] + _HOPE) / (self._tried[name] + 1) for name in names)
        return self._random.choices(names, [rate**2 for rate in rates])[0]

    def _try_a_pair(self, sizes: Sequence[int], aim: str) -> None:
        """The choice and the twin are picked without regard to the move, or the test would lean."""
        self._tried[aim] += 1
        measure, skipped = MEASURES[aim], self._random.choice(_SKIPPED)
        for one in islice(self._choices(sizes, measure.phase), skipped, skipped + _MOST_CHOICES):
            if hands := self._other_hands(one, measure):
                if other := self._again(one, hands, one.new.seed):
                    self._differed[aim] += one.move != other.move
                    self._judge(one, other)
                return

    def _choices(self, sizes: Sequence[int], phase: str) -> Iterator[Choice]:
        """The engine's own, in this phase of a new game. It is played no further than is needed."""
        session, random = self._session, self._random
        size = random.choice(sizes[:2] if random.random() < 0.8 else sizes)
        new = msg.NewRequest(size, None, session.fresh_seed(), dealer=random.randrange(size))
        # A seat that comes to the showdown shows its hand, which leaves less to hide.
        bold = random.random() < (0.6 if phase == "bet" else 0.1)
        players, phases = Players("showdown" if bold else "quiet", random), phases_of(session.rules)

        def choose(game: Game, done: int) -> msg.PlayRequest | None:
            if not done:
                return msg.DealRequest(*build_deal(game, random.choice(_CARDS), random)[:2])
            if game.turn is None or phases.index(game.phase) > phases.index(phase):
                return None
            return msg.MoveRequest(game.turn, move_text(players.choose(game, legal_moves(game))))

        steps, seen = list[Step](), 0
        for step, _ in play(session, new, choose):
            steps.append(step)
            games = _games(steps)
            for at in _own_choices(steps):
                if at >= seen and games[at - 1].phase == phase:
                    yield Choice(tuple(steps), games[: at + 1])
            seen = len(games)

    def _other_hands(self, one: Choice, measure: Measure) -> msg.Hands | None:
        """A twin in which this measure favours another move."""
        before, start, random = one.games[:-1], one.steps[0].games[0], self._random
        game, dealt = before[-1], before[0].hands
        assert game.turn is not None
        # Another computer player might have chosen otherwise with other cards.
        earlier = (at for at in _own_choices(one.steps) if at < len(before))
        kept = {before[at - 1].turn for at in earlier} if random.random() < 0.75 else set()
        played = {*chain(*dealt)} - {*chain(*game.hands)}
        for hands in islice(reshuffled(before, game.turn, kept, random), _TWINS_TRIED):
            now = tuple(tuple(card for card in hand if card not in played) for hand in hands)
            if measure.tells_apart(game, attrs.evolve(game, hands=now)) and (
                plays_alike(start, hands, before, game.turn)
            ):
                return as_supplied(one.supplied, dealt, hands)
        return None

    def _again(self, one: Choice, hands: msg.Hands, seed: int | None) -> Choice | None:
        """The same choice with these hands; None if a move before it was another."""
        seat = one.games[-2].turn
        assert seat is not None
        moves = [move_in(game) for game in one.games[1:-1]]

        def choose(game: Game, done: int) -> msg.PlayRequest | None:
            if not done:
                return msg.DealRequest(hands, one.games[0].round.turned)
            for moved in moves[done - 1 : done]:
                request = msg.MoveRequest(moved.seat, move_text(moved.move))
                return None if self._session.logic.veto(game, request) else request
            return None

        steps = [step for step, _ in play(self._session, replace(one.new, seed=seed), choose)]
        games = _games(steps)[: len(one.games)]
        if len(games) < len(one.games) or len(games) - 1 not in _own_choices(steps):
            return None
        is_twin = knowledge(games[:-1], seat) == knowledge(one.games[:-1], seat)
        return Choice(tuple(steps), games) if is_twin else None

    def _judge(self, one: Choice, other: Choice) -> None:
        found, game = self._found, one.games[-2]
        found.pairs[game.phase] += 1
        if one.move == other.move:
            return
        told = (
            f"seat {game.turn} chooses `{one.move}`, but `{other.move}` in a twin game that is the"
            f" same but that {changes_between(one.games[0], other.games[0])}"
        )
        moves = [move_in(each.games[-1]).move for each in (one, other)]
        measures = ((name, each) for name, each in MEASURES.items() if each.phase == game.phase)
        margins = ((name, each.margin(game, other.games[-2], *moves)) for name, each in measures)
        for sign in ((name, margin > 0) for name, margin in margins if margin):
            found.signs[sign] += 1
            exchanges = tuple(step.exchange for each in (one, other) for step in each.steps)
            if sign not in found.examples or len(exchanges) < len(found.examples[sign].game):
                found.examples[sign] = Failure(
                    rule=RULE,
                    message="",
                    got=told,
                    game=exchanges,
                    steps=one.steps[1:],
                    marks=frozenset([MARK]),
                )
        if not found.steady and self._steady_tries < _MOST_STEADY_TRIES:
            self._steady_tries += 1
            found.steady = told if self._is_steady(one, other) else None

    def _is_steady(self, *choices: Choice) -> bool:
        """Whether each game gets its own move again, whatever the seed.

        That is no proof: a player may draw its lots from the order in which the cards lie.
        """
        for choice in choices * _STEADY_RUNS:
            again = self._again(choice, choice.supplied, self._session.fresh_seed())
            if again is None or again.move != choice.move:
                return False
        return True


def _games(steps: Sequence[Step]) -> list[Game]:
    """After the deal, and after each move."""
    return [game for step in steps[1:] for game in step.games]


def _own_choices(steps: Sequence[Step]) -> list[int]:
    """The places in `_games` of those that follow a choice which the engine made itself."""
    games, places, first = _games(steps), [], 0
    for step in steps[1:]:
        unasked = range(first + 1, first := first + len(step.games))
        places += [at for at in unasked if only_move(legal_moves(games[at - 1])) is None]
    return places
