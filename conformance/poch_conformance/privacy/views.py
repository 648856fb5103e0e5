"""Makes up games and their twins, in which one seat must be shown the same."""

from collections.abc import Iterator
from itertools import cycle
from math import inf
from random import Random

import attrs
from msgspec.structs import replace

from poch_conformance.generate.deal_builders import build_deal
from poch_conformance.generate.players import Players
from poch_conformance.generate.scenarios import Situation
from poch_conformance.generate.stacks import build_stacks
from poch_conformance.live.session import Session
from poch_conformance.misreadings.played_rules import legal_moves
from poch_conformance.privacy.findings import LATER_ROUND, OTHER_SEED, PHASES, Privacy
from poch_conformance.privacy.twins import HEAD_START, twin_hands
from poch_conformance.privacy.view_judge import ViewJudge
from poch_conformance.privacy.viewing import Moment, play_again, watch
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.notation import move_text
from poch_conformance.protocol.states import state_in
from poch_ref import Game

NEEDS = frozenset(["view", "deal", "dealer"])

_VIEWED = 3  # moments at the end of a game
_TWINS = 2
_FEWEST_PAIRS, _MOST_FIRST_GAMES = 3, 8
_GAMES = Situation(
    0,
    cards=("any_cards", "any_cards", "claims", "sets", "no_pairs", "long_suits"),
    styles=("mixed", "mixed", "bluff", "late", "quiet", "all_in", "showdown"),
    stacks=("own", "own", "modest", "tiny"),
    smallest_table=0,
)
_TWO_ROUNDS = Situation(0, ("long_suits",), ("quiet", "showdown", "bluff"), ("rich",), rounds=(2,))
_SITTING_OUT = Situation(0, ("long_suits",), ("quiet",), ("one_short",), rounds=(2,))


class ViewSearch:
    def __init__(self, session: Session, random: Random, found: Privacy) -> None:
        self._session, self._random, self._found = session, random, found
        self._judge = ViewJudge(session, found)
        self._seats_without_view: set[tuple[int, int]] = set()  # with the size of the table

    def steps(self, budget: float = inf) -> Iterator[None]:
        """Each step plays a game and its twins. The first tries each kind of twin."""
        link, found = self._session.link, self._found
        first_until = link.sent + budget * HEAD_START
        for kind in (*PHASES, OTHER_SEED, LATER_ROUND):
            for _ in range(_MOST_FIRST_GAMES):
                if link.sent >= first_until or found.leaks or not self._session.sizes:
                    break
                self._try(kind)
                if found.compared[kind] >= (1 if kind == OTHER_SEED else _FEWEST_PAIRS):
                    break
        kinds = cycle([*PHASES, LATER_ROUND, *PHASES, OTHER_SEED])
        while self._session.sizes:
            yield
            self._try(next(kinds))

    def _try(self, kind: str) -> None:
        if kind == OTHER_SEED:
            self._try_other_seed()
        else:
            phase = kind if kind in PHASES else self._random.choice(["bet", "bet", "play"])
            self._try_other_cards(self._any_game(phase, is_later=kind == LATER_ROUND))
        self._judge.noise.next_game()

    def _looks(self, _: Game, done: int) -> bool:
        return done > 0 or self._judge.wants_labels

    def _try_other_cards(self, first: dict[int, Moment]) -> None:
        random = self._random
        for last in [first[max(first)]] * _TWINS if first else ():
            made = any((state := state_in(e.exchange.reply)) and state.made for e in last.steps)
            gently = made and random.random() < 0.6
            seat = last.viewing.seat
            if hands := twin_hands(last.start, last.games, seat, random, gently=gently):
                twin = last.viewing.with_hands(last.games[0], hands)
                second = play_again(self._session, twin)
                self._judge.judge([(first[at], second[at]) for at in first if at in second])

    def _try_other_seed(self) -> None:
        """The engine shuffles. The twin has the same cards, but supplied, and another seed."""
        session = self._session
        players = self._random.choice(session.sizes[:2])
        seat = self._any_seat(players)
        dealer = (seat - 1) % players  # so that no computer player speaks first
        new = msg.NewRequest(players, None, session.fresh_seed(), dealer=dealer)
        first = watch(session, new, seat, _only_deal, self._looks)
        for at, one in first.items():
            dealt, viewing = one.games[0], one.viewing
            twin = viewing.with_hands(dealt, dealt.hands)
            twin = attrs.evolve(twin, new=replace(viewing.new, seed=session.fresh_seed()))
            if other := play_again(session, twin).get(at):
                self._judge.judge([(one, other)])

    def _any_seat(self, players: int) -> int:
        seats = [s for s in range(players) if (players, s) not in self._seats_without_view]
        return self._random.choice(seats or range(players))

    def _any_game(self, phase: str, *, is_later: bool) -> dict[int, Moment]:
        """It ends some moves into this phase of round one or two. The last moments are viewed."""
        session, random = self._session, self._random
        sizes = [size for size in session.sizes if size > 2][:3] or session.sizes
        sizes = session.sizes if random.random() < 0.15 else sizes
        watching = is_later and session.rules.broke == "sits-out" and random.random() < 0.6
        situation = _SITTING_OUT if watching else _TWO_ROUNDS if is_later else _GAMES
        scenario = situation.scenario(sizes, random)
        size = scenario.players
        stacks = build_stacks(session.rules, size, scenario.stacks, random)
        new = msg.NewRequest(size, None, session.fresh_seed(), stacks, None, scenario.dealer)
        seat = stacks.index(min(stacks)) if watching and stacks else self._any_seat(size)
        hurry = phase == "play" and random.random() < 0.5
        players = Players("quiet" if hurry else scenario.styles[0], random)
        left = random.choice([0, 1, 2, 3, 4, 5, 7] if phase == "bet" else [0, 2, 3, 4, 5, 6, 11])

        def choose(game: Game, _: int) -> msg.PlayRequest | None:
            nonlocal left
            if game.turn is None:
                if game.phase == "over" or game.round.number > scenario.rounds:
                    return None
                return msg.DealRequest(*build_deal(game, scenario.cards[0], random)[:2])
            left -= is_due(game)
            if left < 0:
                return None
            if game.turn == seat and left < _VIEWED and random.random() < 0.25:
                card = random.choice([each for each in game.pack if each not in game.hands[seat]])
                return msg.MoveRequest(seat, "bet 0" if game.phase == "bet" else f"play {card}")
            return msg.MoveRequest(game.turn, move_text(players.choose(game, legal_moves(game))))

        def is_due(game: Game) -> bool:
            return game.round.number == scenario.rounds and game.phase in (phase, "play")

        def looks(game: Game, done: int) -> bool:
            is_fresh = type(session.step.exchange.reply) is msg.Dealt
            is_special = game.round.number == scenario.rounds and (is_fresh or game.turn == seat)
            return (
                (is_special or (left < _VIEWED and is_due(game))) if done else self._looks(game, 0)
            )

        moments = watch(session, new, seat, choose, looks)
        request, reply, _ = session.step.exchange
        if isinstance(request, msg.ViewRequest) and isinstance(reply, msg.Unsupported):
            self._seats_without_view.add((size, seat))
        return moments


def _only_deal(_: Game, done: int) -> msg.PlayRequest | None:
    return None if done else msg.DealRequest()
