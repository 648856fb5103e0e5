"""The decisions that say who pays and who takes chips."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, product

import attrs

from poch_conformance.decisions.decision import Decision, any_seat_or_none
from poch_conformance.referee.coverage import opening_rule, ranking_rules, was_outbid
from poch_conformance.referee.partings import Gap
from poch_ref import Game, betting, dealing, ending, pots, ranking, runs, sweepstake
from poch_ref.equipment import SUITS, Card, Pool, Seat, Seats
from poch_ref.events import Anted, Contested, Moved, Paid
from poch_ref.pots import Layer
from poch_ref.state import Betting, take_pool

_TURNED_RULES = ("3.9", "3.10", "3.11", "2.7")
_PRIZE_RULES = {"poch": "5.31", "gleich": "5.32", "mornifle": "5.32"}


def _other_antes(antes: list[Anted], gap: Gap, game: Game) -> Iterator[list[Anted]]:
    board, each = game.table.board, game.table.rules.ante_chips
    pools = tuple(dict.fromkeys((*board.ante_pools, board.stake_pool)))
    short = [pool for pool in pools if gap.pools.get(pool, 0) < 0]
    over = [pool for pool in pools if gap.pools.get(pool, 0) > 0]
    changes = [((pool,), ()) for pool in pools] + [((), (pool,)) for pool in pools]
    for left_out, added in [*changes, (short, over)]:
        yield [_with_pools(ante, {*left_out}, tuple(added)) for ante in antes]
    for chips in {0, 1, each + 1, 2 * each} - {each}:
        yield [attrs.evolve(ante, each=chips, short=0) for ante in antes]
    for seat in gap.seats.keys() - {*game.round.seats}:
        yield [*antes, attrs.evolve(antes[0], seat=seat)]
    for ante in antes:
        others = [other for other in antes if other is not ante]
        if ante.seat in gap.seats:
            yield from (others, [*antes, ante])
            own = _with_pools(ante, {*short}, (*over,))
            if (len(ante.pools) - len(own.pools)) * each == gap.seats[ante.seat]:
                yield [*others, own]
        if ante.rule == "2.2":
            yield [*others, attrs.evolve(ante, pools=board.ante_pools, short=0)]
            yield [*others, attrs.evolve(ante, pools=board.ante_pools[::-1][: len(ante.pools)])]
            for due, instead in product(ante.pools, [p for p in pools if p not in ante.pools]):
                if due in short or instead in over:
                    yield [*others, _with_pools(ante, {due}, (instead,))]


def _with_pools(ante: Anted, left_out: set[Pool], added: tuple[Pool, ...]) -> Anted:
    return attrs.evolve(ante, pools=(*added, *(p for p in ante.pools if p not in left_out)))


def _ante_rules(antes: list[Anted], others: list[Anted], game: Game) -> Iterator[str]:
    if any(ante.seat not in game.round.seats for ante in others):
        yield "7.10"
    yield from (ante.rule for ante in antes if ante not in others)
    yield "2.1"


def _prizes_moved(prizes: list[Paid], gap: Gap, game: Game, pools: int) -> Iterator[list[Paid]]:
    """Each way to give so many pools to other seats, or to nobody, that makes up for the gap."""
    takers = {prize.source: prize.target for prize in prizes}
    seats = {*gap.seats, *(taker for pool, taker in takers.items() if pool in gap.pools)}
    moves = [
        (pool, taker)
        for pool in game.pools.keys() - {"house"}
        if pool in gap.pools or not gap.pools or takers.get(pool) in gap.seats
        for taker in {*seats, None} - {takers.get(pool)}
    ]
    if len(gap.seats) > 2 * pools:
        return
    for chosen in combinations(sorted(moves, key=str), pools):
        change = Counter[object]()
        for pool, taker in chosen:
            change[taker] += game.pools[pool]
            change[takers.get(pool)] -= game.pools[pool]
        fits = {seat: n for seat, n in change.items() if n and seat is not None} == gap.seats
        if fits and len(new := dict(chosen)) == pools and gap.pools.keys() <= new.keys():
            kept = [prize for prize in prizes if prize.source not in new]
            yield kept + [take_pool(game, "", p, s) for p, s in new.items() if s is not None]


def _other_prizes(prizes: list[Paid], gap: Gap, game: Game, paid: object) -> list[list[Paid]]:
    return [*_prizes_moved(prizes, gap, game, 1)] or [*_prizes_moved(prizes, gap, game, 2)]


def _loose_prizes(prizes: list[Paid], gap: Gap, game: Game, paid: object) -> Iterator[list[Paid]]:
    yield [attrs.evolve(p, chips=p.chips - gap.pools.get(str(p.source), 0)) for p in prizes]
    if len(gap.seats) <= 3:
        yield from _prizes_moved(prizes, gap, game, 3)


def _prize_rules(prizes: list[Paid], others: list[Paid], game: Game, paid: object) -> Iterator[str]:
    turned, claims = game.round.turned[0], sweepstake.claims(game)
    for pool in dict.fromkeys(
        p.source for p in (*prizes, *others) if (p in prizes) != (p in others)
    ):
        own = [(rule, ranks) for rule, claimed, ranks in claims if claimed == pool]
        yield from (rule for rule, _ in own)
        if any(turned in ranks for _, ranks in own):
            yield from ("3.12", "3.13") if pool in ("marriage", "sequence") else ()
            yield from _TURNED_RULES
        if sum(any(p.source == pool for p in each) for each in (prizes, others)) == 2:
            yield from ["3.6"] if pool == "sequence" else []
        if not own or game.pools[str(pool)] > len(game.round.seats) * game.table.rules.ante_chips:
            yield "3.8"
    yield from (e.rule for e in game.events if isinstance(e, Anted) and e.rule == "2.2")
    yield "3.14"


def _other_stakes(
    paid: Paid, gap: Gap, game: Game, stage: Betting, moved: Moved, stake: int
) -> Iterator[Paid]:
    owed = (stake, max(stage.stakes), stake - max(stage.stakes), paid.chips + 1, paid.chips - 1, 0)
    yield from (attrs.evolve(paid, chips=chips) for chips in owed)
    yield from (attrs.evolve(paid, target=pool) for pool in ("poch", "centre"))


def _loose_stake(paid: Paid, gap: Gap, game: Game, stage: Betting, *_: object) -> Iterator[Paid]:
    yield attrs.evolve(paid, chips=paid.chips - gap.seats.get(stage.turn, 0))


def _other_winners(winners: Seats, gap: Gap, game: Game, seats: Seats) -> Iterator[Seats]:
    yield from ((seat,) for seat in game.round.seats)
    for seat in seats:
        if sharing := tuple(each for each in seats if (each in winners) != (each == seat)):
            yield sharing
            yield tuple(sorted(sharing, key=lambda each: each not in winners))
    yield seats


def _winners_reordered(winners: Seats, *_: object) -> list[Seats]:
    return [winners[::-1], tuple(sorted(winners))]


def _winner_rules(winners: Seats, others: Seats, game: Game, seats: Seats) -> Iterator[str]:
    rules, trump, hands = game.table.rules, game.round.trump, game.hands
    if {*winners} == {*others}:
        yield from ("4.11", "4.12")
    for seat in {*winners} ^ {*others}:
        best = winners[0] if seat != winners[0] else others[0]
        if seat not in seats:
            yield from ("5.29", "5.8", opening_rule(rules), "5.25")
            continue
        yield from ranking_rules(rules, trump, hands[best], hands[seat])
        is_tie = not ranking.compare_hands(rules, trump, hands[best], hands[seat])
        yield from ("4.9", "4.10") if is_tie else ["4.10"] * (len(others) > 1)
    yield from _stakes_rules(game, winners[0])
    yield "5.29"


def _stakes_rules(game: Game, winner: Seat) -> Iterator[str]:
    """The rules that keep a winner with a lower stake in the game."""
    if isinstance(game.stage, Betting) and was_outbid(game.stage, game, winner):
        yield from ("5.13", *["5.24", "5.25"] * (not game.stacks[winner]))


def _other_layers(
    layers: list[Layer], gap: Gap, game: Game, still_in: Seats, stakes: tuple[int, ...]
) -> Iterator[list[Layer]]:
    yield []
    for at, layer in enumerate(layers):
        before, after = layers[:at], layers[at + 1 :]
        yield before + after
        yield [*before, Layer(layer.chips + _beside_stakes(game, stakes), layer.seats), *after]
        for seat in still_in:
            if seats := tuple(s for s in still_in if (s in layer.seats) != (s == seat)):
                yield [*before, Layer(layer.chips, seats), *after]


def _beside_stakes(game: Game, stakes: tuple[int, ...]) -> int:
    return game.pools.get(game.table.board.stake_pool, 0) - sum(stakes)


def _loose_layers(layers: list[Layer], gap: Gap, *_: object) -> Iterator[list[Layer]]:
    """Some chips lie in one layer, and should lie in another."""
    for chips in {*map(abs, gap.seats.values())}:
        for more, less in product(range(-1, len(layers)), repeat=2):  # -1 is the lowest layer
            yield [
                Layer(each.chips + chips * ((at == more) - (at == less)), each.seats)
                for at, each in enumerate(layers)
            ]


def _layer_rules(
    layers: list[Layer], others: list[Layer], game: Game, still_in: Seats, stakes: tuple[int, ...]
) -> Iterator[str]:
    moved = sum(each.chips for each in others) - sum(each.chips for each in layers)
    if 0 < moved == _beside_stakes(game, stakes):
        yield "5.27"
        return
    yield from ("5.25" if len(each.seats) > 1 else "5.26" for each in layers if each not in others)
    yield "5.25"


def _other_shares(
    won: list[Paid], gap: Gap, game: Game, contest: Contested
) -> Iterator[list[Paid]]:
    each, odd = divmod(contest.chips, len(won))
    equal = [attrs.evolve(share, chips=each) for share in won]
    if odd:
        yield equal
        for lucky in (*combinations(equal, odd), *([share] * odd for share in equal)):
            yield equal + [attrs.evolve(share, chips=1) for share in lucky]


def _loose_winnings(won: list[Paid], gap: Gap, game: Game, contest: Contested) -> list[list[Paid]]:
    return [[*won, *_making_up(gap, game.table.board.stake_pool, contest.rule)]]


def _winnings_rules(
    won: list[Paid], others: list[Paid], game: Game, contest: Contested
) -> Iterator[str]:
    if len(won) > 1:
        yield from ("4.11", "4.10") if contest.chips % len(won) else ("4.10",)
    elif any(each.source in contest.seats and each.chips < 0 for each in others):
        yield "4.10"  # a beaten seat has a share
    yield from (contest.rule, *(e.rule for e in game.events if isinstance(e, Contested)))
    yield from _stakes_rules(game, contest.winners[0])


def _making_up(gap: Gap, party: Seat | Pool, rule: str) -> list[Paid]:
    """Payments from one seat or pool that would leave all the others as the engine has them."""
    amounts: list[tuple[Seat | Pool, int]] = [*gap.seats.items(), *gap.pools.items()]
    return [Paid(rule, other, party, -chips) for other, chips in amounts if other != party]


def _other_board_prizes(
    prizes: list[tuple[str, Pool]], gap: Gap, game: Game, winner: Seat
) -> Iterator[list[tuple[str, Pool]]]:
    yield from ([], [("", pool) for pool in ("gleich", "mornifle") if pool in game.pools])
    for pool in game.pools.keys() - {game.table.board.stake_pool}:
        kept = [each for each in prizes if each[1] != pool]
        yield kept if kept != prizes else [*prizes, ("", pool)]


def _board_prize_rules(
    prizes: list[tuple[str, Pool]], others: list[tuple[str, Pool]], *_: object
) -> list[str]:
    pools = {pool for _, pool in prizes} ^ {pool for _, pool in others}
    return [*(_PRIZE_RULES[pool] for pool in sorted(pools & _PRIZE_RULES.keys())), "5.29"]


def _payments_for(game: Game, seat: Seat, rule: str, by_card: int, besides: int) -> list[Paid]:
    owed = {s: by_card * len(game.hands[s]) + besides for s in game.round.clockwise_from(seat)[1:]}
    return [runs.pay_up(game, rule, payer, seat, chips) for payer, chips in owed.items()]


def _other_stop_payments(paid: list[Paid], gap: Gap, game: Game, seat: Seat) -> list[list[Paid]]:
    return [_payments_for(game, seat, "6.23", 0, chips) for chips in range(4)]


def _other_going_out(paid: list[Paid], gap: Gap, game: Game, seat: Seat) -> Iterator[list[Paid]]:
    by_seats = [each for each in paid if isinstance(each.source, int)]
    for by_card, besides in product(range(4), range(-1, 3)):
        if by_card or besides >= 0:
            yield _payments_for(game, seat, "6.26", by_card, besides) + paid[len(by_seats) :]
    for pools in ([], ["centre"], ["poch"], ["centre", "poch"], game.pools.keys() - {"house"}):
        yield by_seats + [take_pool(game, "6.27", pool, seat) for pool in pools]


def _loose_payments(paid: list[Paid], gap: Gap, game: Game, seat: Seat) -> list[list[Paid]]:
    return [[*paid, *_making_up(gap, seat, "")]]


def _payment_rules(own: str, paid: list[Paid], others: list[Paid]) -> Iterator[str]:
    due, made = Counter[object](), Counter[object]()
    for sums, payments in ((due, paid), (made, others)):
        for each in payments:
            sums[each.source] += each.chips
    yield from (each.rule for each in paid if due[each.source] != made[each.source])
    yield own


def _stop_rules(paid: list[Paid], others: list[Paid], *_: object) -> Iterator[str]:
    return _payment_rules("6.23", paid, others)


def _going_out_rules(paid: list[Paid], others: list[Paid], game: Game, seat: Seat) -> Iterator[str]:
    yield from _payment_rules("6.26", paid, others)
    price = game.table.rules.card_payment, game.table.rules.stop_payment
    if price[1] and others[: len(game.round.seats) - 1] == _payments_for(
        game, seat, "6.26", *price
    ):
        yield "6.25"


def _other_leftovers(paid: list[Paid], gap: Gap, *_: object) -> Iterator[list[Paid]]:
    yield [each for each in paid if each.source not in gap.pools]


def _other_final_shares(won: list[Paid], gap: Gap, game: Game, heap: Pool) -> Iterator[list[Paid]]:
    """Even shares, among fewer seats or with the odd chips elsewhere."""
    shares = {e.target: e.chips + gap.seats.get(int(e.target), 0) for e in won}
    taken = [chips for chips in shares.values() if chips]
    if max(taken, default=0) - min(taken, default=0) <= 1 and min(shares.values()) >= 0:
        yield [Paid("7.14", heap, seat, chips) for seat, chips in shares.items()]


def _other_suits(trump: str, gap: Gap, game: Game, turned: Card) -> str:
    return SUITS


OF_CHIPS = [
    attrs.evolve(each, moves_chips=True)
    for each in (
        Decision(dealing.trump_suit, lambda *_: ["2.11"], _other_suits, is_remembered=True),
        Decision(dealing.antes, _ante_rules, _other_antes),
        Decision(sweepstake.prizes, _prize_rules, _other_prizes, _loose_prizes),
        Decision(
            betting.stake_payment,
            lambda paid, other, *_: [paid.rule if paid.target == other.target else "5.11"],
            _other_stakes,
            _loose_stake,
            is_habit=True,
        ),
        Decision(ranking.best_seats, _winner_rules, _other_winners, _winners_reordered),
        Decision(pots.side_pots, _layer_rules, _other_layers, _loose_layers),
        Decision(pots.winnings, _winnings_rules, _other_shares, _loose_winnings),
        Decision(pots.board_prizes, _board_prize_rules, _other_board_prizes),
        Decision(pots.gleich_winner, lambda *_: ["5.34", "5.35"], any_seat_or_none),
        Decision(
            runs.stop_payments, _stop_rules, _other_stop_payments, _loose_payments, is_habit=True
        ),
        Decision(runs.going_out_payments, _going_out_rules, _other_going_out, _loose_payments),
        Decision(ending.leftovers, lambda paid, other, game, rule, into: [rule], _other_leftovers),
        Decision(
            ending.final_shares,
            lambda *_: ["7.14"],
            _other_final_shares,
            lambda won, gap, game, heap: [[*won, *_making_up(gap, heap, "7.14")]],
        ),
    )
]
