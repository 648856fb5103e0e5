"""Brings two engines to the same point, whichever forced moves each makes by itself (9.10)."""

from msgspec.structs import replace

from poch_conformance.identify.subject import Subject
from poch_conformance.identify.symbolic_logic import SymbolicLogic
from poch_conformance.protocol.messages import MoveRequest, State
from poch_conformance.protocol.notation import move_set, move_text, only_move
from poch_conformance.protocol.states import differences
from poch_ref.equipment import SUITS

_LONGEST_RUN = 300
_PHASES = ("ante", "bet", "play", "deal", "over")


def shown(subject: Subject) -> State | None:
    """The engine's last state, unless it has lost the game."""
    follower = subject.learner.follower
    return follower.seen if follower else None


def same_state(one: State, other: State) -> bool:
    """Each side may name its own choice among equal winners (7.16)."""
    won = {
        frozenset(each.stacks[seat] for seat in each.winners)
        for each in (one, other)
        if each.winners
    }
    return len(won) < 2 and not differences(replace(one, winners=None), other)


def level(first: Subject, second: Subject) -> bool:
    """Make forced moves until both show the same state. False if they never do."""
    for _ in range(_LONGEST_RUN):
        one, other = shown(first), shown(second)
        if one is None or other is None:
            return False
        alike = same_state(one, other)
        if alike and (one.phase != "play" or (one.legal and other.legal)):
            return True
        pairs = [(first, one, other), (second, other, one)]
        for subject, own, ahead in sorted(pairs, key=lambda pair: _progress(pair[1])):
            moves = _forced_moves(subject, own)
            if alike:  # a forced `suit` may not show, so neither side is left before one
                moves = [move for move in moves or () if move.startswith("suit")]
            elif moves is None:
                moves = _steps_towards(own, ahead)
            if _made_one(subject, own, moves):
                break
        else:
            return alike
    return False


def _progress(state: State) -> tuple[int, int]:
    return _PHASES.index(state.phase), -sum(map(len, state.hands or ()))


def _made_one(subject: Subject, state: State, moves: list[str]) -> bool:
    for move in moves:
        assert state.turn is not None
        if isinstance(subject.ask(MoveRequest(state.turn, move)), State) or not shown(subject):
            return True
    return False


def _forced_moves(subject: Subject, state: State) -> list[str] | None:
    """The forced move; two if the first may have been made unseen; None if nothing tells."""
    follower = subject.learner.follower
    if state.turn is None or follower is None:
        return []
    if state.legal:
        others, bets = move_set(state.legal)
        moves = [*others, *(f"bet {stake}" for span in bets for stake in set(span))]
        return moves if len(moves) == 1 else []
    symbolic = SymbolicLogic(follower.table, state, state)
    listed = symbolic.each(follower.points, lambda logic, game: logic.legal_moves(game))
    found = {only_move(moves) for moves, _ in listed}
    if not found or (None in found and len(found) > 1):
        return None
    return sorted((move_text(move) for move in found if move), reverse=True)


def _steps_towards(own: State, ahead: State) -> list[str]:
    """Moves that the other side may have made, for an engine that gives no hint of its own."""
    if _progress(own) > _progress(ahead) or own.turn is None or not own.hands:
        return []
    if own.phase != "play":
        staked = sum(ahead.stacks) < sum(own.stacks)
        return ["bet 1", "pass"] if staked else ["pass", "bet 1"]
    kept = ahead.hands[own.turn] if ahead.hands else ()
    cards = [f"play {card}" for card in own.hands[own.turn] if card not in kept]
    return [*cards, "pass", *(f"suit {suit}" for suit in SUITS)]
