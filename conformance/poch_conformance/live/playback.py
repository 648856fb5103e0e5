"""Turns recorded games into scripts, and plays a script on an engine."""

from collections.abc import Callable, Iterable, Iterator

import attrs
import msgspec

from poch_conformance.generate.game_script import Action, GameScript, InGame
from poch_conformance.generate.illegal_moves import is_legal
from poch_conformance.generate.players import quickest_move
from poch_conformance.live.session import Session
from poch_conformance.misreadings.played_rules import legal_moves
from poch_conformance.properties.moves import LONGEST_ROUND
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.link import GameLost
from poch_conformance.protocol.messages import Exchange, State
from poch_conformance.protocol.notation import move_text, only_move
from poch_conformance.protocol.states import same_hands, state_in
from poch_conformance.protocol.valid_deals import deal_faults
from poch_conformance.referee.evidence import Deviation
from poch_conformance.referee.referee import Referee
from poch_conformance.referee.setups import reseated
from poch_ref import Game, RuleSet


def scripts_of(exchanges: Iterable[Exchange], rules: RuleSet) -> list[GameScript]:
    """The games in these exchanges."""
    referee = Referee(rules)
    games: list[tuple[msg.NewRequest | None, list[Action], State | None]] = [(None, [], None)]
    for exchange in exchanges:
        request, reply, _ = exchange
        before = referee.points
        step = referee.judge(exchange)
        if isinstance(request, msg.NewRequest):
            if not isinstance(reply, msg.Unsupported):
                games.append((request, [], reply if isinstance(reply, State) else None))
        elif (
            isinstance(request, msg.DealRequest)
            and request.hands
            and isinstance(reply, msg.Unsupported)
        ):
            continue
        elif isinstance(request, InGame):
            action = _action(request, reply, before, vetoed=step.veto is not None)
            games[-1][1].append(attrs.evolve(action, made=_made_in(reply)))
    return [GameScript(new, tuple(actions), seen) for new, actions, seen in games if new or actions]


def _action(
    request: InGame,
    reply: object,
    points: tuple[Game, ...],
    *,
    vetoed: bool,
) -> Action:
    if isinstance(request, msg.RankRequest | msg.ViewRequest) or not points:
        return Action("aside", request)
    aside = Action("aside", request, at_choice=only_move(legal_moves(points[0])) is None)
    if isinstance(request, msg.DealRequest):
        dealt = reply if isinstance(reply, msg.Dealt) else None
        return Action("deal", request, dealt, points[0]) if points[0].phase == "deal" else aside
    legal = [game for game in points if is_legal(game, request)]
    if not legal or (vetoed and not isinstance(reply, State)):
        return aside
    return Action("forced" if only_move(legal_moves(legal[0])) else "choice", request)


def _made_in(reply: object) -> tuple[msg.MadeMove, ...]:
    return ((state := state_in(reply)) and state.made) or ()


class _Ended(Exception):
    """The performance goes no further."""


class Playback:
    """Plays one script, and stops at the first deviation for which `wanted` is true.

    `faithful` stays true as long as the engine had the script's chips, cards and choices. If
    `improvise`, the script may have gaps: rounds are played out by the quickest moves.
    """

    def __init__(
        self,
        session: Session,
        wanted: Callable[[Deviation], bool] = lambda _: False,
        *,
        improvise: bool = False,
        longest: float = float("inf"),
    ) -> None:
        self.found: Deviation | None = None
        self.faithful = True
        self._session, self._wanted, self._improvise = session, wanted, improvise
        self._left, self._is_last = longest, False
        self._unmet = list[msg.MadeMove]()  # the engine's own, that the script has yet to meet

    def play(self, script: GameScript) -> "Playback":
        try:
            if script.new:
                self._begin(script.new, script.seen, compare=bool(script.actions))
            for action in script.actions:
                self._is_last = action is script.actions[-1]
                self._act(action)
                self._meet(action.made)
            if script.new:
                self._move_on(choosing=self._improvise and self._left < float("inf"))
        except _Ended:
            pass
        except GameLost:
            self.faithful = False
        return self

    def _begin(self, new: msg.NewRequest, seen: State | None, *, compare: bool) -> None:
        session = self._session
        made_up = compare and seen is None  # a recorded game keeps its seed, or its lack of one
        seed = session.fresh_seed() if new.seed is None and made_up else new.seed
        started = session.start(msgspec.structs.replace(new, seed=seed))
        self._check()
        now = session.seen
        if not started or now is None:
            self.faithful = bool(session.found)
            raise _Ended
        if compare and seen and (now.stacks, now.pools) != (seen.stacks, seen.pools):
            self._stray()

    def _meet(self, recorded: tuple[msg.MadeMove, ...]) -> None:
        """The engine's players must choose as they did, but for the end, where the fault lay."""
        if recorded:
            same, self._unmet = tuple(self._unmet) == recorded, []
            if not same and not self._is_last:
                self._stray()

    def _act(self, action: Action) -> None:
        request, session = action.request, self._session
        if self._unmet and isinstance(request, msg.MoveRequest) and action.kind != "aside":
            if self._unmet[0] == msg.MadeMove(request.seat, request.move):
                del self._unmet[0]
            elif action.kind == "choice":
                self._unmet = []
                self._stray()
                self._act(action)
        elif isinstance(request, msg.ViewRequest):
            if "view" in session.can:
                self._ask(msg.ViewRequest(request.seat))
        elif isinstance(request, msg.RankRequest):
            ranks = msg.RankRequest(request.trump, request.pairs, session.named)
            if "rank" not in session.can or isinstance(self._ask(ranks), msg.Unsupported):
                self._stray()
        elif action.kind == "aside":
            if action.at_choice:
                self._move_on(choosing=False)
            is_deal = isinstance(request, msg.DealRequest)
            self._ask(msg.DealRequest() if is_deal else msgspec.structs.replace(request))
        elif isinstance(request, msg.DealRequest):
            self._move_on(choosing=self._improvise)
            self._deal(request, action.dealt)
        elif action.kind == "forced":
            if (request.seat, request.move) in self._forced_moves():
                self._ask(msg.MoveRequest(request.seat, request.move))
        else:
            self._move_on(choosing=False)
            game = session.game
            if game is None or not session.logic.veto(game, request):
                self._ask(msg.MoveRequest(request.seat, request.move))
            else:
                self._stray()

    def _deal(self, request: msg.DealRequest, dealt: msg.Dealt | None) -> None:
        session, game = self._session, self._session.game
        if game is None or game.phase != "deal":
            self.faithful = self.faithful and game is not None and game.phase == "over"
            raise _Ended
        hands, turned = request.hands, request.turned
        supplied = hands is not None and turned is not None and not deal_faults(game, hands, turned)
        supplied = supplied and session.takes_deal(game)
        reply = self._ask(msg.DealRequest(hands, turned) if supplied else msg.DealRequest())
        if supplied and isinstance(reply, msg.Unsupported):  # it may have another dealer in mind
            reply, supplied = self._ask(msg.DealRequest()), False
        if not isinstance(reply, msg.Dealt):
            self.faithful = self.faithful and bool(session.found)
            raise _Ended
        known = game.round.number > 1 or session.takes_deal(game)
        if self._is_last and known and dealt and dealt.dealer != game.round.dealer:
            return  # the script is about who deals, and the cards have no part in it
        if not supplied and (not _same_deal(dealt, reply) if dealt else hands is not None):
            self._stray()

    def _forced_moves(self) -> Iterator[tuple[int | None, str]]:
        for game in self._session.points:
            if forced := only_move(self._session.logic.legal_moves(game)):
                yield game.turn, move_text(forced)

    def _move_on(self, *, choosing: bool) -> None:
        """Make the forced moves that the engine waits for; if `choosing`, finish the round."""
        session = self._session
        for _ in range(LONGEST_ROUND + 1):  # under a misreading, a round may never end
            if not (game := session.game) or game.turn is None:
                return
            moves = session.logic.legal_moves(game)
            if not (choosing or only_move(moves)):
                return
            self._ask(msg.MoveRequest(game.turn, move_text(quickest_move(game, moves))))
            if session.game is game and len(session.points) == 1 and session.found:
                raise _Ended  # it refuses the move
        raise _Ended

    def _ask(self, request: InGame) -> object:
        if self._session.seen is None and not isinstance(request, msg.RankRequest):
            raise _Ended  # a broken reply has lost the game
        reply = self._session.ask(request)
        self._unmet = [
            *(self._unmet if type(request) is not msg.DealRequest else ()),
            *_made_in(reply),
        ]
        self._check()
        return reply

    def _check(self) -> None:
        self._left -= 1
        session = self._session
        wrong = () if session.is_ahead else (*session.found, *session.referee.found_own)
        self.found = next(filter(self._wanted, wrong), None)
        if self.found or self._left <= 0:
            raise _Ended

    def _stray(self) -> None:
        self.faithful = False
        if not self._improvise:
            raise _Ended


def _same_deal(one: msg.Dealt, other: msg.Dealt) -> bool:
    same_cards = one.turned == other.turned and same_hands(one.hands, other.hands)
    return same_cards and one.dealer == other.dealer


def with_cards_supplied(script: GameScript) -> GameScript:
    """The script, asking outright for the chips, dealer and cards that the engine chose."""
    if script.new is None:
        return script
    deals = [action.dealt for action in script.actions if action.dealt]
    new = msgspec.structs.replace(
        script.new, dealer=deals[0].dealer if deals else script.new.dealer
    )
    if script.seen and deals:
        new.stacks, new.pools = script.seen.stacks, script.seen.pools or None
    actions = tuple(
        attrs.evolve(each, request=msg.DealRequest(each.dealt.hands, each.dealt.turned))
        if each.dealt and each.start and not _is_misdealt(each.start, each.dealt)
        else each
        for each in script.actions
    )
    return GameScript(new, actions, script.seen)


def _is_misdealt(start: Game, dealt: msg.Dealt) -> bool:
    return bool(
        deal_faults(reseated(start, dealt.dealer, start.round.seats), dealt.hands, dealt.turned)
    )
