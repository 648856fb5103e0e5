"""The decisions that say who is to move, and when a part of the game ends."""

from collections.abc import Iterator, Sequence

from poch_conformance.decisions.decision import Decision, any_seat_or_none
from poch_conformance.protocol.notation import move_text
from poch_conformance.referee.at_work import rules_on
from poch_conformance.referee.coverage import lap_rule, opening_rule
from poch_conformance.referee.partings import Gap
from poch_ref import (
    Bet,
    Bets,
    Game,
    Move,
    betting,
    ending,
    legal_moves,
    play_out,
    runs,
    stops,
    suits,
    thirty_one,
)
from poch_ref.equipment import Card, Seat, Seats, Suit, next_rank
from poch_ref.events import Contested, Moved
from poch_ref.limits import lacks_set, means
from poch_ref.state import Betting, Stops, Suits, ante_cost


def _other_orders(order: Seats, seats: Seats) -> Iterator[Seats]:
    """The order turned round or cut short, or with one of these seats put in or left out."""
    yield from (order[::-1], order[:1] + order[:0:-1], tuple(sorted(order)), seats)
    yield from (order[at:] + order[:at] for at in range(len(order)))
    yield from (order[:at] for at in range(len(order)))
    for seat in seats:
        yield tuple(each for each in seats if (each in order) != (each == seat))


def _other_first_orders(order: Seats, gap: Gap, game: Game) -> Iterator[Seats]:
    first, players = order[0], game.table.players
    return _other_orders(order, (*range(first, players), *range(first)))


def _first_order_rules(order: Seats, other: Seats, game: Game) -> Iterator[str]:
    yield from ["7.10"] if {*other} - {*order} else []
    yield "5.1" if other[:1] != order[:1] else "5.2"
    for seat in {*order} - {*other}:
        yield from ["5.15"] if seat == order[-1] else []
        yield from ["5.21"] if game.stacks[seat] <= 0 else []
        yield from ["5.18"] if lacks_set(game, seat) else []
    yield "5.2"


def _other_later_orders(order: Seats, gap: Gap, game: Game, stage: Betting) -> Iterator[Seats]:
    bettor, *others = game.round.clockwise_from(stage.turn)
    yield from _other_orders(order, (*others, bettor))
    yield from (stage.waiting, tuple(seat for seat in others if seat in stage.still_in))


def _later_order_rules(order: Seats, other: Seats, game: Game, stage: Betting) -> Iterator[str]:
    rules = game.table.rules
    if {*order} == {*other}:
        yield "5.2"
    for seat in {*other} - {*order}:
        if seat not in stage.still_in:
            yield from ("5.8", opening_rule(rules), "5.2")
        elif seat == stage.turn:
            yield from (lap_rule(rules), "5.17")
        elif betting.is_all_in(game, stage, seat):
            yield "5.24"
    yield lap_rule(rules)
    highest = max(
        e.move.stake for e in game.events if isinstance(e, Moved) and isinstance(e.move, Bet)
    )
    for seat in {*order} - {*other}:
        if means(game, stage, seat) <= highest:
            yield from ("5.22", "5.23", "5.21", "7.1")
        if not stage.stakes[seat] and seat not in stage.waiting:
            yield "5.6"
        yield "5.2"


def _pass_rules(kind: str, *_: object) -> list[str]:
    return [betting.PASSES[kind]]


def _walkover_rules(winner: Seat | None, other: Seat | None, game: Game, _: Seats) -> list[str]:
    return ["5.16", "5.15"]


def _last_word_rules(has: bool, other: bool, game: Game, _: Betting) -> list[str]:
    return ["5.17", lap_rule(game.table.rules)]


def _any_seat(seat: Seat | None, gap: Gap, game: Game, *_: object) -> Seats:
    return game.round.seats


def _the_opposite(answer: bool, *_: object) -> list[bool]:
    return [not answer]


def _leader_rules(leader: Seat, other: Seat, game: Game, winner: Seat | None) -> Iterator[str]:
    yield "6.3" if winner is None else "6.2"
    for contest in [event for event in game.events if isinstance(event, Contested)][-1:]:
        yield from ["4.12"] if len(contest.winners) > 1 else []
        yield from [contest.rule] if contest.rule != "5.29" else []


def _starter_rules(starter: Seat | None, other: Seat | None, game: Game, leader: Seat) -> list[str]:
    if starter is None:
        return ["6.12"]
    return ["6.5", "6.6"] if starter == leader else ["6.6", "6.5"]


def _held(game: Game) -> list[tuple[Seat, Card]]:
    return [(seat, card) for seat, hand in enumerate(game.hands) for card in hand]


def _others_in_suit(
    due: Suits, gap: Gap, game: Game, seat: Seat, order: str, suit: Suit
) -> Iterator[Suits]:
    yield from (Suits(namer, order) for namer in game.round.seats)
    for holder, card in _held(game):
        if card[1] == suit or not due.due:
            yield Suits(holder, order, card)


def _suit_rules(
    due: Suits, other: Suits, game: Game, seat: Seat, order: str, suit: Suit
) -> list[str]:
    moved = next(event for event in game.events if isinstance(event, Moved))
    if not due.due:
        return ["6.10"]
    if moved.rule == "6.10":
        return ["6.11", "6.9"]
    laid = order.index(move_text(moved.move)[-2])
    return ["6.9", "6.8"] if order.index(due.due[0]) > laid + 1 else ["6.8"]


def _others_in_run(
    due: Stops | None, gap: Gap, game: Game, seat: Seat, laid: Card
) -> Iterator[Stops | None]:
    yield None
    for holder, card in _held(game):
        if card[1] == laid[1] or card[0] == next_rank(game.table.pack, laid[0]):
            yield Stops(holder, *card)


def _others_in_turn(
    due: Stops | None, gap: Gap, game: Game, seat: Seat, laid: Card
) -> Iterator[Stops | None]:
    yield None
    for holder, card in _held(game):
        if holder == game.round.left_of(seat) or card[0] == next_rank(game.table.pack, laid[0]):
            yield Stops(holder, card[0])


def _run_rules(
    due: Stops | None, other: Stops | None, game: Game, seat: Seat, laid: Card
) -> list[str]:
    rules = ["6.17", "6.19", "6.18", "6.20"] if due else ["6.18", "6.20", "6.17", "6.19"]
    return [*rules, *["1.5"] * (laid[0] in "2KA")]


def _count_rules(due: Seat | None, other: Seat | None, *_: object) -> list[str]:
    return ["6.13", "6.14"] if None not in (due, other) else ["6.16", "6.14", "6.15", "6.13"]


def _one_move_only(moves: Sequence[Move | Bets], gap: Gap, game: Game) -> list[list[Move]]:
    """An engine that sees only one of the moves may make it unasked (9.10)."""
    plain = [Bet(each.least) if isinstance(each, Bets) else each for each in moves]
    return [[move] for move in plain] if game.phase != "ante" else []


def _choice_rules(moves: Sequence[Move | Bets], only: list[Move], game: Game) -> list[str]:
    plain = [Bet(each.least) if isinstance(each, Bets) else each for each in moves]
    return [rule for each in plain if [each] != only for rule in rules_on(game, move_text(each))]


def _near_broke(is_broke: bool, gap: Gap, game: Game, seat: Seat) -> list[bool]:
    return [not is_broke] if game.stacks[seat] <= 2 * ante_cost(game.table) else []


def _ending_rules(reason: str | None, other: str | None, *_: object) -> list[str]:
    return [reason] if reason else ["7.8", "7.7"]


OF_TURNS = [
    Decision(betting.speaking_order, _first_order_rules, _other_first_orders, is_remembered=True),
    Decision(
        betting.pass_kind,
        _pass_rules,
        lambda kind, *_: ["drop" if kind == "check" else "check"],
        is_remembered=True,
    ),
    Decision(betting.due_after_bet, _later_order_rules, _other_later_orders, is_remembered=True),
    Decision(betting.walkover_winner, _walkover_rules, lambda _, gap, game, seats: [*seats, None]),
    Decision(betting.has_last_word, _last_word_rules, _the_opposite),
    Decision(play_out.leader, _leader_rules, _any_seat),
    Decision(suits.starter, _starter_rules, any_seat_or_none),
    Decision(
        suits.direction, lambda *_: ["6.7"], lambda order, *_: [order[::-1]], is_remembered=True
    ),
    Decision(suits.next_in_suit, _suit_rules, _others_in_suit),
    Decision(thirty_one.next_in_count, _count_rules, any_seat_or_none),
    Decision(stops.next_in_run, _run_rules, _others_in_run),
    Decision(stops.next_in_turn, _run_rules, _others_in_turn),
    Decision(runs.next_leader, lambda *_: ["6.22"], _any_seat),
    Decision(runs.is_out, lambda *_: ["6.24"], loose=_the_opposite),
    Decision(legal_moves, _choice_rules, loose=_one_move_only),
    Decision(ending.is_broke, lambda *_: ["7.3", "7.4", "7.1"], _near_broke),
    Decision(ending.reason_to_end, _ending_rules, loose=lambda why, *_: [None if why else "7.8"]),
]
