"""Plays scenarios on a live engine."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import islice

import attrs

from poch_conformance.generate.deal_builders import THEMES, build_deal
from poch_conformance.generate.driver import Driver
from poch_conformance.generate.illegal_amounts import IllegalAmounts, position
from poch_conformance.generate.illegal_moves import Probe, near_misses, stray_move
from poch_conformance.generate.players import Players, guesses, least_of
from poch_conformance.generate.rare_deals import RareDeals
from poch_conformance.generate.scenarios import SCREENED, RoundPlan, Scenario
from poch_conformance.generate.showdowns import rank_request
from poch_conformance.generate.stacks import build_pools, build_stacks
from poch_conformance.live.hazards import Hazards
from poch_conformance.live.session import Session
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.messages import State
from poch_conformance.protocol.notation import move_text
from poch_conformance.referee.at_work import disputed_moves
from poch_ref import Bets, Game, Move
from poch_ref.state import Betting

_BLIND_REQUESTS = 120
_WITH_ABSENTEES = 0.05  # the least chance of illegal moves in a round that a seat sits out
_FIRST_TRIES, _PATIENCE = 2, 12  # games declined in a row, before a table is given up
_SHORT_LIST = 12  # more legal moves than this in the betting: the engine lists every bet
_REQUESTS_PER_TRY = 300  # each kind of position gets one illegal move in so many requests
_TRIES_AT_ONCE = 3
_COMPARES = 0.05  # the chance of a `rank` request at a turn that may have one


class CheckDriver(Driver):
    """Learns as it goes which tables the engine seats, and which mistakes kill it."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._rare_deals = RareDeals()
        self._tried: Counter[tuple[Hashable, str]] = Counter()
        self.fatal: set[str] = set()
        self.hazards = Hazards()
        self._seated: set[int] = set()
        self._declined: Counter[int] = Counter()  # in a row, by table
        self._lists_every_bet: bool | None = None
        self.amounts = IllegalAmounts(session.logic.veto)
        self._tries = Counter[Hashable]()  # by kind of position
        self._first = session.link.sent

    def takes_large_stacks(self) -> bool:
        """Not before the engine is known to give its bets as a range, if it lists them at all."""
        return self._lists_every_bet is False

    def start(self, scenario: Scenario) -> bool:
        session, random = self.session, self.random
        players, theme = scenario.players, scenario.stacks
        if players not in session.sizes:
            return False
        if theme == "huge" and not self.takes_large_stacks():
            theme = "rich"
        stacks = build_stacks(session.rules, players, theme, random)
        pools = build_pools(session.rules, scenario.pools, random)
        # The engine may be unable to take just this set-up; if it takes none, it is the table.
        for setup in ((stacks, pools, scenario.dealer), (None, None, scenario.dealer), ()):
            seed = session.fresh_seed() if scenario.sends_seed or not setup else None
            if session.start(msg.NewRequest(players, None, seed, *setup)):
                self._seated.add(players)
                self._declined[players] = 0
                return True
            if session.found:
                return False
        self._declined[players] += 1
        if self._declined[players] >= (_PATIENCE if players in self._seated else _FIRST_TRIES):
            session.sizes.remove(players)
        return False

    def deal(self, plan: RoundPlan) -> Players | None:
        self._probe_between_rounds(plan.probing)
        if (game := self.session.game) is None or game.phase != "deal":
            return None
        rivals = self._deal(game, plan.cards, plan.style)
        return None if rivals is None else Players(plan.style, self.random, rivals)

    def finish(self, scenario: Scenario) -> None:
        self._probe_between_rounds(scenario.probing)
        if (game := self.session.game) and game.phase == "deal":
            self.session.ask(msg.DealRequest())  # only this shows who deals next, and who sits out

    def _deal(self, game: Game, theme: str, style: str) -> tuple[int, ...] | None:
        """Deal, and give the seats that should meet at the showdown; None ends the game."""
        session, random, reply, rivals = self.session, self.random, None, None
        if theme in THEMES and session.takes_deal(game):
            hands, turned, rivals = build_deal(game, theme, random)
            reply = session.ask(msg.DealRequest(hands, turned))
        if reply is None or isinstance(reply, msg.Unsupported):
            reply, rivals = session.ask(msg.DealRequest()), None
        if not isinstance(reply, msg.Dealt):
            return None
        can_tell = reply.state.phase == "bet" and min(game.stacks) > 30 and not session.is_ahead
        if can_tell and not self._lists_every_bet:
            self._lists_every_bet = len(reply.state.legal or ()) > _SHORT_LIST
        dealt = session.game
        if style != "showdown" or dealt is None or dealt.turn is None:
            return None if theme == SCREENED else ()
        if rivals is None:
            rivals = self._rare_deals.rivals(dealt, choosy=theme == SCREENED)
        return rivals if rivals is None or theme == SCREENED or random.random() < 0.75 else ()

    def take_turn(self, players: Players, plan: RoundPlan) -> bool:
        session = self.session
        if session.found and not self._follow_up(plan):
            return False
        if (game := session.game) is None or game.turn is None or game.phase not in plan.phases:
            return False
        moves, sent = session.logic.legal_moves(game), session.link.sent
        probing = plan.probing or (len(game.round.seats) < game.table.players) * _WITH_ABSENTEES
        if (probing and self.random.random() < probing) or self._is_seldom_probed(game):
            self._probe(game, moves)
        if plan.style == "showdown" and game.phase == "bet" and not session.found:
            self._compare_in_mid_game()  # what it leaves behind would show at the showdown
        if isinstance(game.stage, Betting) and not session.found and session.game is game:
            self._probe_amounts(game, game.stage)
        if session.link.sent > sent and (session.found or session.game is not game):
            return True
        move = players.choose(game, moves)
        if self.hazards.avoids([(game.phase, type(move).__name__)], self.random):
            others = [each for each in map(least_of, moves) if type(each) is not type(move)]
            move = self.random.choice(others or [move])
        reply = session.ask(msg.MoveRequest(game.turn, move_text(move)))
        self.hazards.note([(game.phase, type(move).__name__)], wrong=session.game is None)
        return isinstance(reply, State) or not session.found

    def _follow_up(self, plan: RoundPlan) -> bool:
        """After a wrong reply: test a disputed move, or find the way back. False gives up."""
        session, random = self.session, self.random
        game, seen = session.game, session.seen
        if game and seen and game.turn is not None and session.found[-1].kind[0] == "legal":
            if random.random() < 0.25:  # is only the list wrong, or the engine too?
                session.ask(msg.MoveRequest(game.turn, random.choice(disputed_moves(game, seen))))
            return True
        lost = game is None and "play" in plan.phases
        if lost and seen and (seen.phase != "play" or random.random() < 0.2):
            self._play_blind()
        return session.game is not None

    def _play_blind(self) -> None:
        """Move on by the engine's own lights, until the referee can take up the game again."""
        session, last = self.session, self.session.link.sent + _BLIND_REQUESTS
        while session.game is None and session.link.sent < last:
            if (seen := session.seen) is None or seen.turn is None:
                return
            for move in guesses(seen, self.random):
                reply = session.ask(msg.MoveRequest(seen.turn, move))
                if isinstance(reply, State | msg.Broken):
                    break
            else:
                return

    def _probe(self, game: Game, moves: Sequence[Move | Bets]) -> None:
        random = self.random
        probes = list(near_misses(game, random))
        probes = random.sample(probes, min(len(probes), 2 if game.phase == "play" else 6))
        if random.random() < 0.6:
            probes.insert(0, self._newest_stray(game, moves))
        for probe in probes:
            if not self.send_if_illegal(probe):
                return
        self._compare_in_mid_game()

    def _compare_in_mid_game(self) -> None:
        """9.9: it must leave the game as it is."""
        compares = "rank" in self.session.can and self.random.random() < _COMPARES
        if compares and (request := rank_request(self.session, ["sets"], self.random)):
            self.session.ask(request)

    def _is_seldom_probed(self, game: Game) -> bool:
        """A later round, or a rare duty such as the opening, gets as many tries as any other."""
        duty = tuple(map(bool, attrs.astuple(game.stage)[1:])) if game.phase == "play" else ()
        return self._takes_a_try((game.phase, game.round.number > 1, duty))

    def _takes_a_try(self, place: Hashable) -> bool:
        is_due = self._tries[place] <= (self.session.link.sent - self._first) / _REQUESTS_PER_TRY
        self._tries[place] += _TRIES_AT_ONCE * is_due
        return is_due

    def _probe_amounts(self, game: Game, betting: Betting) -> None:
        """Rare positions get as many tries as common ones, whatever the game is played for."""
        if not self._takes_a_try(position(game, betting)):
            return
        for probe in islice(self.amounts.least_tried(game, betting, self.random), _TRIES_AT_ONCE):
            if not self.hazards.avoids([probe.mistake], self.random):
                refused = self.send_if_illegal(probe)
                self.hazards.note([probe.mistake], wrong=not refused)
                if not refused:
                    return

    def _newest_stray(self, game: Game, moves: Sequence[Move | Bets]) -> Probe:
        """Of a few stray moves, the one least tried where the seat has these kinds of move."""
        choice = (game.round.number > 1, *dict.fromkeys(map(type, moves)))
        strays = [stray_move(game, moves, self.random) for _ in range(5)]
        stray = min(strays, key=lambda each: self._tried[choice, each.mistake])
        self._tried[choice, stray.mistake] += 1
        return stray

    def _probe_between_rounds(self, probing: float) -> None:
        game = self.session.game
        if game is None or game.turn is not None:
            return
        if game.phase == "over":  # games seldom end, so each end is probed
            self.send_if_illegal(Probe("a deal after the end", 0, "deal"))
        if game.phase == "over" or (probing and self.random.random() < 0.3):
            self.send_if_illegal(stray_move(game, (), self.random))

    def send_if_illegal(self, probe: Probe) -> bool:
        """Send the move if it is illegal. False if the engine took it badly."""
        session = self.session
        points = session.points
        request, veto = probe.request(), session.logic.veto
        if probe.mistake in self.fatal or not points or not all(veto(g, request) for g in points):
            return True
        reply = session.ask(request)
        if isinstance(reply, msg.Broken) and reply.rule in ("9.1", "9.2"):
            self.fatal.add(probe.mistake)  # each costs a process, and there are only so many
        return not session.found
