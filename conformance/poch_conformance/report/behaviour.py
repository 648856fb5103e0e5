"""What an engine does where it parts from the rules, as a few rows: when, the rule, the engine.

Every row is a fact about one wrong reply. It holds even if no known explanation fits.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from poch_conformance.diagnosis.finding import EXAMINED, Finding
from poch_conformance.diagnosis.likelihood import cause_of
from poch_conformance.diagnosis.repairs import EXACT, Repair, beneath, repairs_of
from poch_conformance.misreadings.played_rules import legal_moves
from poch_conformance.misreadings.rewire import UNPLAYABLE
from poch_conformance.protocol.messages import MoveRequest, State
from poch_conformance.protocol.notation import move_text, state_of
from poch_conformance.referee.evidence import Deviation, size_of
from poch_conformance.referee.partings import (
    Parting,
    WrongCards,
    WrongDealer,
    WrongMove,
    WrongOrder,
    WrongSetUp,
    WrongState,
    gap_between,
)
from poch_conformance.referee.result import Behaviour, Row
from poch_conformance.report.decision_words import QUESTIONS, position, stacks_of, table_of
from poch_conformance.report.parting_words import moves_text, words_of
from poch_conformance.report.words import ENGLISH, count, move_words, pool_list
from poch_ref import Game
from poch_ref.events import Moved, Noted

_ROWS_SHOWN = 5
_LEAST_MENDED = 0.6  # of the wrong replies, for a decision to be named
_GAMES_FOR_A_PATTERN = 6
_QUESTIONS = {
    "chips": "where the chips go",
    "turn": "what happens next",
    "ending": "whether the game ends",
    "legal": "which moves a seat may make",
    "winners": "who wins the game",
    "accepted": "which moves are accepted",
    "refused": "which moves are accepted",
    "unsupported": "which moves are accepted",
    WrongDealer: "who deals",
    WrongCards: "which cards are dealt",
    WrongSetUp: "how a game starts",
    WrongOrder: "which of two hands is better",
}


def behaviour_of(finding: Finding, witness: Deviation) -> Behaviour | None:
    """None where the failure's own message says all that is known."""
    replies = dict.fromkeys([witness, *finding.deviations[:EXAMINED]])
    own = [each for each in replies if _question(each.parting)]
    if not own:
        return None
    own[1:] = sorted(own[1:], key=size_of)
    in_play = [each for each in own if not isinstance(beneath(each.parting), WrongOrder)]
    decision, repairs = cause_of(finding.rule, own)
    repairs = {each: found for each, found in repairs.items() if _is_singled_out(each, found[0])}
    if decision and own[0] in in_play and len(repairs) >= _LEAST_MENDED * len(in_play):
        question, told = QUESTIONS[decision.function].text, len(repairs)
        rows = _of_repairs(repairs, finding.rule)
    else:
        question = _question(own[0].parting)
        rows = [_row(beneath(e.parting)) for e in own if _question(e.parting) == question]
        told = len(rows)
    always = tuple(_in_common(finding.deviations))
    return Behaviour(question, _most_varied(rows), told, len(own), always)


def _question(parting: Parting) -> str:
    parting = beneath(parting)
    return _QUESTIONS.get(getattr(parting, "aspect", getattr(parting, "answer", type(parting))), "")


def _is_singled_out(deviation: Deviation, repair: Repair) -> bool:
    """An answer that was cut to fit tells nothing, if another could be cut to fit too."""
    mending = {each.decision for each in repairs_of(deviation) if each.decision}
    return repair.strength == EXACT or (repair.is_alone and len(mending) == 1)


def _of_repairs(repairs: dict[Deviation, list[Repair]], rule: str) -> list[Row]:
    """If several answers mend a reply, the engine's is not known: the reply stands for it."""
    sure, unsure = list[Row](), list[Row]()
    for deviation, found in repairs.items():
        found = [each for each in found if rule in each.rules] or found
        with suppress(*UNPLAYABLE):  # a house rule's answer may be of a shape that has no words
            rows, *others = dict.fromkeys(map(_rows_of, found))
            sure += () if others else rows
        unsure.append(_row(beneath(deviation.parting)))
    return sure or unsure


def _rows_of(repair: Repair) -> tuple[Row, ...]:
    assert repair.decision is not None
    rows = QUESTIONS[repair.decision.function].rows
    return tuple(
        row for call in repair.calls for row in rows(call.right, call.other, *call.arguments)
    )


def _most_varied(rows: Sequence[Row]) -> tuple[Row, ...]:
    """First one row for each pair of answers."""
    first = {(row.rule, row.engine): row for row in reversed(rows)}
    varied = [row for row in rows if first[row.rule, row.engine] == row]
    return tuple(dict.fromkeys((*varied, *rows)))[:_ROWS_SHOWN]


def _row(parting: Parting) -> Row:
    """The reply as it stands."""
    _, expected, got = words_of(parting, "0")
    match parting:
        case WrongState(aspect="legal", games=(*_, game)):
            lists = [*map(move_text, legal_moves(game))], parting.seen.legal or ()
            return Row(position(game), *map(moves_text, lists))
        case WrongState(aspect="chips", games=(before, *_, game)):
            gains = _gains(before, state_of(game)), _gains(before, parting.seen)
            return Row(_step(parting.games, with_pools=True), *gains)
        case WrongState(aspect="ending" | "winners", games=(*_, game)):
            return Row(position(game), expected, got)
        case WrongState():
            return Row(_step(parting.games), expected, got)
        case WrongMove(request=request, games=(*_, game)):
            what = (
                f"`{request.move}` from seat {request.seat}"
                if type(request) is MoveRequest
                else "a deal"
            )
            return Row(f"{what}; {position(game)}", expected, got)
        case WrongDealer(game=game):
            return Row(_before_the_deal(game), expected, got)
        case WrongCards(game=game):
            return Row(f"{table_of(game)}, in round {game.round.number}", expected, got)
        case WrongSetUp():
            return Row(count(parting.due.table.players, "player"), expected, got)
        case WrongOrder():
            hands = " against ".join(map(" ".join, parting.hands))  # their order may matter
            return Row(f"{hands}, with {ENGLISH.suit(parting.trump)} as trump", expected, got)
    return Row("", expected, got)


def _before_the_deal(game: Game) -> str:
    out = [e.seat for e in game.events if isinstance(e, Noted) and e.what == "goes-out"]
    parts = [f"round {game.round.number}", table_of(game).rpartition(",")[0], stacks_of(game)]
    return "; ".join([*parts, *(f"seat {seat} went out in the round before" for seat in out)])


def _step(games: Sequence[Game], *, with_pools: bool = False) -> str:
    before, events = games[0], [event for game in games[1:] for event in game.events]
    moves = [e for e in events if isinstance(e, Moved)]
    made = [f"seat {e.seat} {move_words(move_text(e.move), None)[1]}" for e in moves[:1]]
    made += [f"{count(len(moves) - 1, 'further move')}"] * (len(moves) > 1)
    start = f"a deal; {stacks_of(before)}" if before.turn is None else position(before)
    parts = [table_of(before), start, *[f"pools: {pool_list(before.pools)}"] * with_pools]
    return "; ".join([*parts, *[f"then {', and '.join(made)}"] * bool(made)])


def _gains(before: Game, state: State) -> str:
    seats, pools = gap_between(before, state)
    changes = [
        *(f"seat {s} {n:+}" for s, n in seats.items()),
        *(f"{p} {n:+}" for p, n in pools.items()),
    ]
    return ", ".join(changes) or "no chip moves"


def _in_common(deviations: Sequence[Deviation]) -> Iterator[str]:
    """What all the wrong replies share, and most games do not."""
    starts = list({id(each.game[0]): each.start for each in deviations if each.start}.values())
    if len(starts) < _GAMES_FOR_A_PATTERN or any(not each.start for each in deviations):
        return
    starts = [each.start for each in deviations if each.start]
    if len(sizes := {each.table.players for each in starts}) == 1:
        yield f"at a table of {sizes.pop()}"
    if (first := min(each.round.number for each in starts)) > 1:
        yield f"in round {first} or later"
    if all(len(each.round.seats) < each.table.players for each in starts):
        yield "while a seat sat out"
