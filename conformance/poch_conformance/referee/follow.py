"""Follows an engine through one exchange and its forced moves (9.10), under any `Logic`."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal

import attrs

from poch_conformance.misreadings.rewire import Logic
from poch_conformance.properties.moves import LONGEST_ROUND
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.messages import Exchange, State
from poch_conformance.protocol.notation import move_text, only_move, parse_move
from poch_conformance.protocol.states import same_hands, same_moves, shows
from poch_ref import Bets, Game, IllegalMove, Move, NameSuit, Play
from poch_ref.state import Suits

Departure = Literal["state", "legal", "winners", "dealer", "accepted", "refused", "unsupported"]
Match = Callable[[Game, State], bool]  # whether the engine, showing this state, is at this game


@attrs.define
class Followed:
    """Where the game may be after an exchange, and how the engine parted from it, if it did.

    There are two `points` where the engine may or may not have made a forced move (9.10).
    `games` are the states passed on the way: after a parting, the whole chain of forced moves.
    """

    parting: Departure | None
    points: tuple[Game, ...]
    before: Game
    games: tuple[Game, ...] = ()
    moves: Sequence[Move | Bets] = ()  # legal at the first point, if the engine gave its own list
    veto: tuple[str, str] | None = None
    chosen: int = 0  # how many of `games` come before the engine's last own move (9.13)
    forbidden: msg.MadeMove | None = None  # the engine's own move that `veto` is against


def follow(
    logic: Logic, points: tuple[Game, ...], exchange: Exchange, match: Match = shows
) -> Followed:
    """Judge the reply to a `move` or a `deal`. The cards dealt are taken as they are."""
    request, reply, _ = exchange
    allowed, forbidden, veto = [], [], None
    for game in points:
        try:
            if type(request) is msg.MoveRequest:
                after = logic.make_move(game, request.seat, parse_move(request.move))
            else:
                logic.require_deal_due(game)
                after = game
            allowed.append((game, after))
        except IllegalMove as error:
            forbidden.append(game)
            veto = error.rule, error.reason
    if type(reply) is State or type(reply) is msg.Dealt:
        if not allowed:
            return Followed("accepted", (), points[-1], veto=veto)
        before, after = allowed[0]
        if isinstance(reply, State):
            return settle(logic, before, after, reply, match)
        if reply.dealer != before.round.dealer:
            return Followed("dealer", (), before)
        dealt = logic.start_round(before, reply.hands, reply.turned)
        return settle(logic, before, dealt, reply.state, match)
    if forbidden:
        return Followed(None, tuple(forbidden), forbidden[0], veto=veto)
    before, after = allowed[0]
    if isinstance(reply, msg.Refused):
        return Followed("refused", points, before, (after,))
    if isinstance(request, msg.DealRequest) and request.hands is not None:
        return Followed(None, points, before)  # 9.6: a supplied deal may be unsupported
    return Followed("unsupported", points, before, (after,))


def is_borne_out(
    foreseen: Followed, logic: Logic, points: tuple[Game, ...], exchange: Exchange
) -> bool:
    """Whether the reply is just the one that was worked out beforehand. Else, `follow` it."""
    request, reply, _ = exchange
    if len(points) != 1 or points[0] is not foreseen.before:
        return False
    if foreseen.veto:
        return type(reply) is msg.Refused or type(reply) is msg.Unsupported
    if type(reply) is msg.Dealt and type(request) is msg.DealRequest:
        is_as_asked = reply.turned == request.turned and same_hands(
            reply.hands, request.hands or ()
        )
        if not is_as_asked or reply.dealer != foreseen.before.round.dealer:
            return False
        reply = reply.state
    game = foreseen.points[0]
    if type(reply) is not State or reply.made or reply.winners or not shows(game, reply):
        return False
    if reply.legal is None:
        return not _lookalike(logic, game, reply, shows)
    return lists(foreseen.moves, reply.legal)


def settle(logic: Logic, before: Game, game: Game, seen: State, match: Match = shows) -> Followed:
    """Find the engine's state after its own moves, and the forced ones that may follow."""
    if not seen.made:
        return _among_forced(logic, before, game, seen, match)
    games = [game]
    for made in seen.made:
        passed, veto = reach(logic, games[-1], made.seat, parse_move(made.move))
        games += passed
        if veto:
            return Followed("accepted", (), before, tuple(games), veto=veto, forbidden=made)
    outcome = _among_forced(logic, before, games.pop(), seen, match)
    return attrs.evolve(outcome, games=(*games, *outcome.games), chosen=len(games))


def forced_moves(logic: Logic, game: Game) -> Iterator[tuple[int, Move, Game]]:
    """Each forced move that is due: the seat, the move, and the game after it."""
    for _ in range(LONGEST_ROUND):  # a misreading's may never end
        seat, move = game.turn, only_move(logic.legal_moves(game))
        if seat is None or move is None:
            return
        game = logic.make_move(game, seat, move)
        yield seat, move, game


def forced_from(logic: Logic, game: Game) -> Iterator[Game]:
    """The game, and the game after each of the forced moves that are due."""
    yield game
    yield from (after for _, _, after in forced_moves(logic, game))


def reach(
    logic: Logic, game: Game, seat: int, move: Move
) -> tuple[list[Game], tuple[str, str] | None]:
    """The games after any forced moves that were left out, and after this move.

    If it is legal nowhere: the games up to where it was likeliest meant, and the veto there.
    """
    passed, tries = list[Game](), []
    for point in forced_from(logic, game):
        passed += [point] * (point is not game)
        try:
            return [*passed, logic.make_move(point, seat, move)], None
        except IllegalMove as error:
            likelihood = error.rule != "8.10", point.turn == seat
            tries.append((likelihood, len(passed), (error.rule, error.reason)))
    in_betting = not isinstance(move, Play | NameSuit)  # where forced moves come before a choice
    _, place, veto = max(reversed(tries) if in_betting else tries, key=lambda each: each[0])
    return passed[:place], veto


def _among_forced(logic: Logic, before: Game, first: Game, seen: State, match: Match) -> Followed:
    games = []
    for game in forced_from(logic, first):
        games.append(game)
        if match(game, seen):
            break
    else:
        return Followed("state", (), before, tuple(games))
    twin = _lookalike(logic, game, seen, match)
    if seen.legal is None or seen.turn is None:
        wrong = seen.winners and not set(seen.winners) <= set(game.winners)
        points = (game, twin) if twin else (game,)
        return Followed("winners" if wrong else None, points, before, tuple(games))
    moves = logic.legal_moves(game)
    if lists(moves, seen.legal):
        return Followed(None, (game,), before, tuple(games), moves)
    if twin and any(entry.startswith("play") for entry in seen.legal):
        game, moves = twin, logic.legal_moves(twin)
        games.append(twin)
    parting: Departure | None = None if lists(moves, seen.legal) else "legal"
    return Followed(parting, (game,), before, tuple(games), moves)


def _lookalike(logic: Logic, game: Game, seen: State, match: Match) -> Game | None:
    """The game after a forced `suit`, if the namer holds its first card and so nothing shows."""
    if type(game.stage) is not Suits or game.stage.due or not game.stage.order:
        return None
    named = next((after for _, _, after in forced_moves(logic, game)), None)
    return named if named and match(named, seen) else None


def lists(moves: Sequence[Move | Bets], legal: tuple[str, ...]) -> bool:
    """Whether `legal` spells out exactly these moves."""
    return same_moves(tuple([move_text(move) for move in moves]), legal)
