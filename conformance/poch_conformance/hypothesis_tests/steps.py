"""What each step of the state machine does to an engine.

A `choice` is a place in whatever list of moves there is at that moment.
"""

from collections.abc import Callable
from itertools import islice
from random import Random

from poch_conformance.generate.illegal_moves import near_misses, stray_move
from poch_conformance.generate.players import Players, least_of
from poch_conformance.generate.scenarios import PHASES, RoundPlan, Scenario
from poch_conformance.live.driver import CheckDriver
from poch_conformance.misreadings.played_rules import legal_moves
from poch_conformance.protocol.messages import MoveRequest
from poch_conformance.protocol.notation import move_text
from poch_conformance.referee.evidence import Deviation
from poch_ref import Bet, Bets, Game, Move
from poch_ref.state import Betting

_OWN_DEALER = 7  # one choice in so many leaves the first dealer to the engine


class NoTable(Exception):
    """The adapter sets up no table of the rule set."""


class Steps:
    """One case of the state machine. `fail` is given each wrong reply."""

    def __init__(
        self, driver: CheckDriver, fail: Callable[[Deviation], None] = lambda _: None
    ) -> None:
        self.driver, self._fail = driver, fail

    def new_game(self, table: int, dealer: int, stacks: str, pools: str, seed: int) -> None:
        self.driver.random, self._wish = Random(seed), (table, dealer, stacks, pools)
        self._start()

    def deal(self, style: str, cards: str, seed: int) -> None:
        """Play the round to its end in this style, if one is in play. Then deal such cards."""
        self.driver.random, plan = Random(seed), RoundPlan(cards, style, PHASES["end"], 0, False)
        players = Players(style, self.driver.random)
        for _ in range(self.driver.longest_round):
            if not self.driver.take_turn(players, plan):
                break
            self.the_reply_is_right()
        self.the_reply_is_right()
        if (game := self.driver.session.game) is None or game.phase != "deal":
            self._start()
            self.the_reply_is_right()
        self.driver.deal(plan)

    def legal_move(self, choice: int) -> None:
        if game := self._game_in_play(choice):
            moves = legal_moves(game)
            self._send(game, least_of(moves[choice % len(moves)]))

    def bet(self, above_least: int | None) -> None:
        """None bets the most. A seat that cannot bet makes its last legal move."""
        if game := self._game_in_play(above_least or 0):
            move = legal_moves(game)[-1]
            if isinstance(move, Bets):
                most = move.most or move.least + 100
                move = Bet(most if above_least is None else min(most, move.least + above_least))
            self._send(game, move)

    def illegal_move(self, choice: int, seed: int) -> None:
        if game := self.driver.session.game:
            random = Random(seed)
            probes = [*near_misses(game, random), stray_move(game, legal_moves(game), random)]
            if isinstance(game.stage, Betting):
                probes += islice(self.driver.amounts.least_tried(game, game.stage, random), 1)
            self.driver.send_if_illegal(probes[choice % len(probes)])

    def the_reply_is_right(self) -> None:
        """By the laws of `properties/`, by the reference, and by the user's own laws."""
        referee = self.driver.session.referee
        for deviation in referee.found + referee.found_own:
            self._fail(deviation)

    def _start(self) -> None:
        (table, dealer, stacks, pools), session = self._wish, self.driver.session
        while session.sizes:  # the driver strikes out a table that the engine declines
            players = session.sizes[table % len(session.sizes)]
            first = None if (dealer + 1) % _OWN_DEALER == 0 else dealer % players
            scenario = Scenario(players, first, stacks, pools, (), (), 0, "end", 0, 0)
            if self.driver.start(scenario) or session.found:
                return
        raise NoTable

    def _game_in_play(self, seed: int) -> Game | None:
        """The game with a seat to move, after a deal if one was needed."""
        if (game := self.driver.session.game) is None or game.turn is None:
            self.deal("quiet", "any_cards", seed)
            self.the_reply_is_right()
        return game if (game := self.driver.session.game) and game.turn is not None else None

    def _send(self, game: Game, move: Move) -> None:
        assert game.turn is not None
        self.driver.session.ask(MoveRequest(game.turn, move_text(move)))
