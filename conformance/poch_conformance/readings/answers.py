"""Checks that a reading's answer is of its decision's kind, and gives it the reference's form."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import attrs

from poch_conformance.readings.payments import overdrawn, pay
from poch_conformance.spec.rules import spec_rules
from poch_conformance.text import printable
from poch_ref import Game
from poch_ref.equipment import BOARDS, SUITS, Card, Pool, Seat, Seats, Suit
from poch_ref.errors import Veto
from poch_ref.events import Anted, Paid
from poch_ref.limits import means
from poch_ref.options import DEALER_KEEPS_TURNED
from poch_ref.ranking import Strength
from poch_ref.state import Stops, Suits, holder_of, record
from poch_ref.sweepstake import Claim


class WrongAnswer(Exception):
    """Its text completes "the reading answered ..., but"."""


class OtherBoard(WrongAnswer):
    """It names a pool that only another board has."""


class Occasion(NamedTuple):
    """A decision was asked with these `arguments`, and the reference answers `right`."""

    rule: str  # that the reading replaces
    right: Any
    arguments: tuple[Any, ...]

    @property
    def game(self) -> Game:
        game: Game = self.arguments[0]
        return game


def _require(holds: object, demand: str) -> None:
    if not holds:
        raise WrongAnswer(demand)


def _items(answer: object, kind: type, what: str) -> tuple[Any, ...]:
    if not isinstance(answer, list | tuple) or any(type(each) is not kind for each in answer):
        raise WrongAnswer(f"must give a list or tuple of {what}")
    return tuple(answer)


def _some_of(answer: object, allowed: Collection[Any], kind: type, what: str) -> tuple[Any, ...]:
    items = _items(answer, kind, what)
    _require({*items} <= {*allowed}, f"must choose among the {what} {[*allowed]}")
    _require(len({*items}) == len(items), "must name none twice")
    return items


def _one_of(answer: Any, allowed: Collection[Any], what: str) -> Any:
    is_allowed = any(type(answer) is type(each) and answer == each for each in allowed)
    _require(is_allowed, f"must give one of the {what} {[*allowed]}")
    return answer


def _number(answer: Any, least: int) -> int:
    _require(type(answer) is int and answer >= least, f"must give a whole number from {least} up")
    return int(answer)


def yes_or_no(answer: object, _: Occasion) -> bool:
    _require(type(answer) is bool, "must give True or False")
    return bool(answer)


def veto(answer: object, asked: Occasion) -> Veto | None:
    return (asked.rule, "a house rule forbids it") if yes_or_no(answer, asked) else None


def seat(answer: object, asked: Occasion) -> Seat:
    return int(_one_of(answer, asked.game.round.seats, "seats"))


def next_dealer(answer: object, asked: Occasion) -> Seat:
    return int(_one_of(answer, asked.arguments[1], "solvent seats"))


def seats(answer: object, asked: Occasion) -> Seats:
    chosen = _some_of(answer, asked.game.round.seats, int, "seats")
    _require(chosen, "must name at least one seat")
    return chosen


def seats_still_in(answer: object, asked: Occasion) -> Seats:
    return _some_of(answer, asked.arguments[1].still_in, int, "seats")


def winners(answer: object, asked: Occasion) -> Seats:
    chosen = _some_of(answer, range(asked.game.table.players), int, "seats")
    _require(chosen, "must name at least one seat")
    return tuple(sorted(chosen))


def suit(answer: object, _: Occasion) -> Suit:
    return str(_one_of(answer, SUITS, "suits"))


def suits(answer: object, asked: Occasion) -> list[Suit]:
    held = {card[1] for hand in asked.game.hands for card in hand}
    return list(_some_of(answer, sorted(held), str, "suits"))


def cards(answer: object, asked: Occasion) -> list[Card]:
    """Of the seat in question, which is given by itself or as the `turn` of a stage."""
    who = asked.arguments[1]
    return list(_some_of(answer, asked.game.hands[getattr(who, "turn", who)], str, "cards"))


def points(answer: object, _: Occasion) -> int:
    return _number(answer, 0)


def cards_dealt(answer: object, asked: Occasion) -> int:
    game = asked.game
    most = len(game.pack) - (game.table.rules.deal not in DEALER_KEEPS_TURNED)
    dealt = _number(answer, len(game.round.seats))
    _require(dealt <= most, f"only {most} cards can be dealt")
    return dealt


def least_bet(answer: object, asked: Occasion) -> int:
    return _number(answer, max(asked.arguments[1].stakes) + 1)


def highest_bet(answer: object, asked: Occasion) -> int | None:
    game, betting = asked.arguments
    if answer is None and game.table.rules.debt:
        return None
    _require(type(answer) is int, "must give a whole number")
    most, own = _number(max(answer, 0), 0), means(game, betting, betting.turn)  # type: ignore[call-overload]
    _require(most <= own or game.table.rules.debt, f"the seat can stake only {own} (5.21)")
    return most


def strength(answer: Any, _: Occasion) -> Strength:
    form = "must give two whole numbers and a list of whole numbers, such as (2, 9, [7, 3])"
    is_triple = isinstance(answer, list | tuple) and len(answer) == 3
    _require(is_triple and isinstance(answer[2], list | tuple), form)
    _require(all(isinstance(each, int) for each in (*answer[:2], *answer[2])), form)
    return answer[0], answer[1], list(answer[2])


def claims(answer: object, asked: Occasion) -> list[Claim]:
    rules = {(pool, ranks): rule for rule, pool, ranks in asked.right}
    pairs = _items(answer, tuple, 'pairs such as ("marriage", "KQ")')
    pools = dict.fromkeys([*_pools(asked.game), *(pool for pool, _ in rules)])
    for pair in pairs:
        _require(len(pair) == 2 and type(pair[1]) is str, 'must give pairs such as ("ace", "A")')
        _require_party(pair[0], pools)
        _require(pair[1] and {*pair[1]} <= {*"23456789TJQKA"}, 'must write ranks as in "9TJQKA2"')
    return [(rules.get(pair, asked.rule), *pair) for pair in pairs]


def _pools(game: Game) -> tuple[Pool, ...]:
    board = game.table.board
    return tuple(dict.fromkeys((*board.ante_pools, board.stake_pool, "house")))


def _require_party(party: object, parties: Collection[Seat | Pool]) -> None:
    if not any(type(party) is type(each) and party == each for each in parties):
        is_a_pool = any(party in (*e.ante_pools, e.stake_pool) for e in BOARDS.values())
        problem = f"this table has no seat or pool {printable(repr(party), 40)}"
        raise (OtherBoard if is_a_pool else WrongAnswer)(f"{problem}, so the chips are lost (8.1)")


def payments(answer: object, asked: Occasion) -> list[Paid]:
    game, made = asked.game, _items(answer, Paid, "payments, each made by pay()")
    parties = [*range(game.table.players), *_pools(game)]
    for each in made:
        for party in (each.source, each.target):
            _require_party(party, parties)
        _require(type(each.chips) is int and each.chips >= 0, "chips are whole numbers from 0 up")
    if (debt := overdrawn(record(game, *made))) and not overdrawn(game):
        raise WrongAnswer(f"then {debt}; within_means() cuts payments down to what there is")
    rules = spec_rules().keys()
    return [e if str(e.rule) in rules else attrs.evolve(e, rule=asked.rule) for e in made]


def antes_as_payments(antes: Sequence[Anted]) -> list[Paid]:
    return [
        pay(ante.seat, pool, ante.each - ante.short * (pool == ante.pools[-1]))
        for ante in antes
        for pool in ante.pools
    ]


def antes(answer: object, asked: Occasion) -> list[Anted]:
    pools = defaultdict[tuple[Seat, int], list[Pool]](list)
    for each in payments(answer, asked):
        if not isinstance(each.source, int) or not isinstance(each.target, str):
            raise WrongAnswer("an ante goes from a seat into a pool")
        pools[each.source, each.chips].append(each.target)
    paid = ((payer, chips, into) for (payer, chips), into in pools.items() if chips)
    return [Anted(asked.rule, payer, tuple(into), chips) for payer, chips, into in paid]


def _holder(answer: object, game: Game) -> Seat:
    holder = holder_of(game, answer) if type(answer) is str else None
    if holder is None:
        raise WrongAnswer("no hand holds such a card")
    return holder


def next_in_suit(answer: Any, asked: Occasion) -> Suits:
    order = asked.arguments[2]
    if type(answer) is str:
        return Suits(_holder(answer, asked.game), order, answer)
    return Suits(seat(answer, asked), order)


def next_in_run(answer: Any, asked: Occasion) -> Stops | None:
    return None if answer is None else Stops(_holder(answer, asked.game), *answer)


def next_in_turn(answer: Any, asked: Occasion) -> Stops | None:
    if answer is None:
        return None
    _require(type(answer) is tuple and len(answer) == 2, "must give a seat and a rank, or None")
    hand = asked.game.hands[seat(answer[0], asked)]
    return Stops(answer[0], _one_of(answer[1], {card[0] for card in hand}, "seat's ranks"))


def ending(answer: object, asked: Occasion) -> str | None:
    ends = yes_or_no(answer, asked)
    _require(ends or len(asked.arguments[1]) > 1, "a game cannot go on with fewer than two seats")
    return asked.rule if ends else None
