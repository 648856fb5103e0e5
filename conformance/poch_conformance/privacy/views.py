"""Makes up games and their twins, in which one seat must be shown the same."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, cycle
from math import fsum, inf
from random import Random

import attrs
from msgspec.structs import replace

from poch_conformance.generate.deal_builders import build_deal
from poch_conformance.generate.players import Players
from poch_conformance.generate.scenarios import Scenario, Situation
from poch_conformance.generate.stacks import build_stacks
from poch_conformance.live.session import Session
from poch_conformance.misreadings.played_rules import legal_moves
from poch_conformance.misreadings.rewire import UNPLAYABLE
from poch_conformance.privacy.findings import LATER_ROUND, OTHER_SEED, PHASES, Privacy
from poch_conformance.privacy.positions import Position, positions, weight_of
from poch_conformance.privacy.twins import HEAD_START, phases_of, twin_hands
from poch_conformance.privacy.view_judge import ViewJudge
from poch_conformance.privacy.viewing import Moment, play_again, watch
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.notation import move_text
from poch_conformance.protocol.states import state_in
from poch_ref import Game

NEEDS = frozenset(["view", "deal", "dealer"])

_VIEWED = 3  # moments at the end of a game
_MOVES = {"ante": (0, 1, 2), "bet": (0, 1, 2, 3, 4, 5, 7), "play": (0, 2, 3, 4, 5, 6, 11)}
_TWINS = 2
_JUST_DEALT, _SHORT_GAMES = "just dealt", 4
_CANDIDATES, _LONGEST_REHEARSAL = 12, 200  # games, and moves in each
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
        phases = phases_of(self._session.rules)
        for _ in range(_SHORT_GAMES):  # it takes several games to tell an id from anything else
            if link.sent < first_until and self._session.sizes and not found.leaks:
                self._try(_JUST_DEALT)
        for kind in (OTHER_SEED, *phases, LATER_ROUND):
            for _ in range(_MOST_FIRST_GAMES):
                if link.sent >= first_until or found.leaks or not self._session.sizes:
                    break
                self._try(kind)
                if found.compared[kind] >= (1 if kind == OTHER_SEED else _FEWEST_PAIRS):
                    break
        kinds = cycle([*phases, LATER_ROUND, *PHASES, OTHER_SEED])
        while self._session.sizes:
            yield
            self._try(next(kinds))

    def _try(self, kind: str) -> None:
        if kind == OTHER_SEED:
            self._try_other_seed()
        elif kind == _JUST_DEALT:
            script = self._script("bet", False, self._random.getrandbits(64))
            self._try_other_cards(self._watch(attrs.evolve(script, left=0)))
        else:
            phase = self._random.choice(["bet", "bet", "play"]) if kind == LATER_ROUND else kind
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
        seat = self._any_seat(players, self._random)
        dealer = (seat - 1) % players  # so that no computer player speaks first
        new = msg.NewRequest(players, None, session.fresh_seed(), dealer=dealer)
        first = watch(session, new, seat, _only_deal, self._looks)
        for at, one in first.items():
            dealt, viewing = one.games[0], one.viewing
            twin = viewing.with_hands(dealt, dealt.hands)
            twin = attrs.evolve(twin, new=replace(viewing.new, seed=session.fresh_seed()))
            if other := play_again(session, twin).get(at):
                self._judge.judge([(one, other)])

    def _any_seat(self, players: int, random: Random) -> int:
        seats = [s for s in range(players) if (players, s) not in self._seats_without_view]
        return random.choice(seats or range(players))

    def _any_game(self, phase: str, *, is_later: bool) -> dict[int, Moment]:
        """Of several games, the one that has, for its length, most positions not yet compared."""
        seeds = [self._random.getrandbits(64) for _ in range(_CANDIDATES)]
        seed = max(seeds, key=lambda each: self._novelty(self._script(phase, is_later, each)))
        return self._watch(self._script(phase, is_later, seed))

    def _watch(self, script: "_Script") -> dict[int, Moment]:
        session = self._session

        def looks(game: Game, done: int) -> bool:
            if not done:
                return self._looks(game, 0)
            is_fresh = type(session.step.exchange.reply) is msg.Dealt
            is_news = not all(self._found.positions[each] for each in script.positions(game))
            return is_news or script.is_worth_a_view(game, is_fresh)

        new = replace(script.new, seed=session.fresh_seed())
        moments = watch(session, new, script.seat, script.choose, looks)
        request, reply, _ = session.step.exchange
        if isinstance(request, msg.ViewRequest) and isinstance(reply, msg.Unsupported):
            self._seats_without_view.add((new.players, script.seat))
        return moments

    def _script(self, phase: str, is_later: bool, seed: int) -> "_Script":
        session, random = self._session, Random(seed)
        sizes = [size for size in session.sizes if size > 2][:3] or session.sizes
        sizes = session.sizes if random.random() < 0.15 else sizes
        watching = is_later and session.rules.broke == "sits-out" and random.random() < 0.6
        situation = _SITTING_OUT if watching else _TWO_ROUNDS if is_later else _GAMES
        scenario = situation.scenario(sizes, random)
        size = scenario.players
        stacks = build_stacks(session.rules, size, scenario.stacks, random)
        new = msg.NewRequest(size, None, None, stacks, None, scenario.dealer)
        seat = stacks.index(min(stacks)) if watching and stacks else self._any_seat(size, random)
        hurry = phase == "play" and random.random() < 0.5
        players = Players("quiet" if hurry else scenario.styles[0], random)
        return _Script(new, seat, scenario, players, random, phase, random.choice(_MOVES[phase]))

    def _novelty(self, script: "_Script") -> float:
        """The script is rehearsed on the reference, which costs the engine no request."""
        logic, seen, requests = self._session.logic, set[Position](), _VIEWED
        with suppress(*UNPLAYABLE):
            game = logic.set_up(self._session.rules, script.new)
            while requests < _LONGEST_REHEARSAL and (request := script.choose(game, 0)):
                requests += 1
                refused = bool(logic.veto(game, request))
                game = game if refused else logic.after(game, request)
                seen |= script.positions(game, refused=refused)
        counts = self._found.positions
        return fsum(weight_of(each) / (1 + counts[each]) ** 2 for each in seen) / requests


@attrs.define
class _Script:
    """A game that ends when `left` more moves are made in this phase of its last round."""

    new: msg.NewRequest
    seat: int
    scenario: Scenario
    players: Players
    random: Random
    phase: str
    left: int

    def choose(self, game: Game, _: int) -> msg.PlayRequest | None:
        random, seat = self.random, self.seat
        if game.turn is None:
            if game.phase == "over" or game.round.number > self.scenario.rounds:
                return None
            return msg.DealRequest(*build_deal(game, self.scenario.cards[0], random)[:2])
        self.left -= self._is_due(game)
        if self.left < 0:
            return None
        if game.turn == seat and self.left < _VIEWED and random.random() < 0.4:
            unseen = [each for each in game.pack if each not in game.hands[seat]]
            card = random.choice([each for each in unseen if each in chain(*game.hands)] or unseen)
            return msg.MoveRequest(seat, "bet 0" if game.phase == "bet" else f"play {card}")
        return msg.MoveRequest(game.turn, move_text(self.players.choose(game, legal_moves(game))))

    def positions(self, game: Game, *, refused: bool = False) -> set[Position]:
        """Only those in the phase that is aimed at: a later showdown leaves little to hide."""
        is_aimed_at = game.phase == self.phase and self._is_due(game)
        seats = game.round.seats
        return positions(game, self.seat, seats, refused=refused) if is_aimed_at else set()

    def is_worth_a_view(self, game: Game, is_fresh: bool) -> bool:
        is_last_round = game.round.number == self.scenario.rounds
        is_special = is_last_round and (is_fresh or game.turn == self.seat)
        return is_special or (self.left < _VIEWED and self._is_due(game))

    def _is_due(self, game: Game) -> bool:
        phases = phases_of(game.table.rules)
        is_last_round = game.round.number == self.scenario.rounds
        return is_last_round and game.phase in phases[phases.index(self.phase) :]


def _only_deal(_: Game, done: int) -> msg.PlayRequest | None:
    return None if done else msg.DealRequest()
