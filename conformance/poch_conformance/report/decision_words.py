"""Each decision of the reference as a question, and two answers to it in the game's words."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from poch_conformance.misreadings.rewire import Function
from poch_conformance.protocol.notation import move_text
from poch_conformance.referee.result import Row
from poch_conformance.report.parting_words import moves_text
from poch_conformance.report.words import (
    ENGLISH,
    cards_text,
    count,
    in_board_order,
    listed,
    move_words,
    pool_list,
    seats,
    set_name,
)
from poch_ref import (
    Bets,
    Game,
    Move,
    betting,
    dealing,
    ending,
    legal_moves,
    play_out,
    pots,
    ranking,
    runs,
    stops,
    suits,
    sweepstake,
    thirty_one,
)
from poch_ref.equipment import Card, Pool, Seat, Seats
from poch_ref.events import Anted, Contested, Moved, Paid
from poch_ref.pots import Layer
from poch_ref.state import Betting, Stops, Suits, ThirtyOne, ante_cost, ante_pools


class Question(NamedTuple):
    """`rows` takes the right answer, the engine's, and the decision's arguments."""

    text: str
    rows: Callable[..., Iterable[Row]]


def position(game: Game) -> str:
    """What a choice of move depends on."""
    stage, seat = game.stage, game.turn
    if seat is None:
        rounds = count(game.round.number - (game.phase == "deal"), "round")
        return f"after {rounds}; {stacks_of(game)}"
    chips, hand = count(game.stacks[seat], "chip"), cards_text(game.hands[seat])
    if isinstance(stage, Betting):
        word = ", for the last word" * stage.last_word
        speaker = f"seat {seat} is to speak{word}, with {chips} and {_set(game, seat)}"
        return f"{speaker}; {_stakes(game, stage)}"
    if isinstance(stage, ThirtyOne):
        duty = f"the count is {stage.total}"
    elif isinstance(stage, Suits):
        left = cards_text(card for hand in game.hands for card in hand)
        naming = f"it is to name a suit, going {_way(stage.order)}, and the cards left are {left}"
        duty = f"{stage.due} is next" if stage.due else naming if stage.order else "it is to open"
    elif isinstance(stage, Stops):
        duty = f"{stage.rank}{stage.suit or ''} is next" if stage.rank else "it is to lead"
    else:
        return f"seat {seat} is to choose its pools, with {chips}"
    return f"seat {seat} holds {hand}; {duty}"


def table_of(game: Game) -> str:
    out = [seat for seat in range(game.table.players) if seat not in game.round.seats]
    absent = f", without {seats(out)}" if out else ""
    return f"{game.table.players} players{absent}, seat {game.round.dealer} deals"


def stacks_of(game: Game) -> str:
    return f"stacks {' '.join(map(str, game.stacks))}"


def _stakes(game: Game, stage: Betting) -> str:
    stakes = " ".join(map(str, stage.stakes))
    return f"stakes {stakes}, {stacks_of(game)}, {seats(stage.still_in)} still in"


def _set(game: Game, seat: Seat) -> str:
    return set_name(*ranking.best_set(game.hands[seat], ranking.ranks_in_order(game.table.rules)))


def _hands(game: Game, of: Iterable[Seat]) -> str:
    return "; ".join(f"seat {seat} holds {cards_text(game.hands[seat])}" for seat in sorted(of))


def _seat(seat: object) -> str:
    return "nobody" if seat is None else f"seat {seat}"


def _order(order: Seats) -> str:
    return f"seat {', then '.join(map(str, order))}" if order else "nobody"


def _way(order: str) -> str:
    return "up" if order[:1] == "7" else "down"


def _last_move(game: Game) -> str:
    moved = next((event for event in game.events if isinstance(event, Moved)), None)
    return (
        f"seat {moved.seat} {move_words(move_text(moved.move), None)[1]}" if moved else "the deal"
    )


def _last_stakes(game: Game) -> str:
    if not isinstance(game.stage, Betting):
        return ""
    return f"; stakes {' '.join(map(str, game.stage.stakes))}, and then {_last_move(game)}"


def _row(when: str, words: Callable[..., str], *answers: object) -> list[Row]:
    return [Row(when, *map(words, answers))]


def _trump(right: str, other: str, game: Game, turned: Card) -> list[Row]:
    when = f"{turned} is turned in round {game.round.number}; {table_of(game)}"
    return _row(when, ENGLISH.suit, right, other)


def _antes(right: list[Anted], other: list[Anted], game: Game) -> Iterator[Row]:
    def paid(antes: list[Anted], seat: Seat) -> Counter[Pool]:
        pools = Counter[Pool]()
        for ante in (each for each in antes if each.seat == seat):
            pools.update({pool: ante.each * ante.pools.count(pool) for pool in ante.pools})
            pools.subtract(dict.fromkeys(ante.pools[-1:], ante.short))
        return +pools

    wrong = [s for s in range(game.table.players) if paid(right, s) != paid(other, s)]
    for seat in wrong[:1]:
        who = "every seat" if len(wrong) == len(game.round.seats) else seats(wrong)
        when = f"{who}; seat {seat} has {count(game.stacks[seat], 'chip')}; {table_of(game)}"
        when += f"; pools before: {pool_list(game.pools)}"
        yield Row(
            when,
            *(pool_list(paid(each, seat)).replace("empty", "nothing") for each in (right, other)),
        )


def _prizes(right: list[Paid], other: list[Paid], game: Game, _: object) -> Iterator[Row]:
    trumps = {s: [c for c in game.hands[s] if c[1] == game.round.trump] for s in game.round.seats}
    held = "; ".join(f"seat {s} holds {cards_text(c)}" for s, c in sorted(trumps.items()) if c)
    when = f"{game.round.turned} is turned; {table_of(game)}"
    when += f"; of the trumps, {held or 'none was dealt'}"

    def fate(prizes: list[Paid], pool: str) -> str:
        prize = next((each for each in prizes if each.source == pool), None)
        if prize and prize.chips != game.pools.get(pool, 0):
            return (
                f"{prize.chips} of the {game.pools.get(pool, 0)} in {pool} to seat {prize.target}"
            )
        return f"{pool} to seat {prize.target}" if prize else f"{pool} stays"

    pools = [p for p in in_board_order(game.pools) if fate(right, p) != fate(other, p)]
    yield Row(when, *(", ".join(fate(each, pool) for pool in pools) for each in (right, other)))


def _stake(right: Paid, other: Paid, game: Game, stage: Betting, moved: Moved, _: int) -> list[Row]:
    when = f"seat {moved.seat} {move_words(move_text(moved.move))[1]}"
    when += f"; before that: {_stakes(game, stage)}"
    return _row(when, lambda paid: f"{paid.chips} into {paid.target}", right, other)


def _best(right: Seats, other: Seats, game: Game, contenders: Seats) -> list[Row]:
    when = (
        f"{ENGLISH.suit(game.round.trump)} are trump; {table_of(game)}; {seats(contenders)} compete"
    )
    return _row(
        f"{when}{_last_stakes(game)}; {_hands(game, {*right, *other})}", seats, right, other
    )


def _layers(
    right: list[Layer], other: list[Layer], game: Game, still_in: Seats, stakes: tuple[int, ...]
) -> list[Row]:
    def words(layers: list[Layer]) -> str:
        return "; ".join(f"{each.chips} for {seats(each.seats)}" for each in layers) or "none"

    pot = game.pools.get(game.table.board.stake_pool, 0)
    when = (
        f"stakes {' '.join(map(str, stakes))}, {seats(still_in)} still in, {pot} in the stake pool"
    )
    return _row(when, words, right, other)


def _net(payments: list[Paid]) -> Counter[Seat | Pool]:
    net = Counter[Seat | Pool]()
    for each in payments:
        net.update({each.target: each.chips})
        net.subtract({each.source: each.chips})
    return net


def _winnings(right: list[Paid], other: list[Paid], game: Game, contest: Contested) -> list[Row]:
    def words(payments: list[Paid]) -> str:
        net, pool = _net(payments), game.table.board.stake_pool
        net[pool] += contest.chips
        parties = (p for p in sorted(net, key=str) if net[p])
        return (
            ", ".join(f"{net[p]} to {_seat(p) if isinstance(p, int) else p}" for p in parties)
            or "nothing"
        )

    won = f"{seats(contest.winners)} won {count(contest.chips, 'chip')}"
    when = f"{won}, of {seats(contest.seats)}; {table_of(game)}{_last_stakes(game)}"
    return _row(when, words, right, other)


def _board_prizes(
    right: list[tuple[str, Pool]], other: list[tuple[str, Pool]], game: Game, winner: Seat
) -> list[Row]:
    when = f"seat {winner} wins with {_set(game, winner)}{_last_stakes(game)}"
    return _row(when, lambda won: listed(pool for _, pool in won) or "no pool", right, other)


def _gleich(right: Seat | None, other: Seat | None, game: Game) -> list[Row]:
    holders = {seat for seat in (right, other) if seat is not None}
    when = f"{ENGLISH.suit(game.round.trump)} are trump; {_hands(game, holders)}"
    if isinstance(game.stage, Betting):
        when += f"; {seats(game.stage.still_in)} still in{_last_stakes(game)}"
    return _row(when, _seat, right, other)


def _payments(right: list[Paid], other: list[Paid], game: Game, seat: Seat) -> Iterator[Row]:
    due, made = _net(right), _net(other)
    for party in sorted({*due, *made} - {seat}, key=str):
        if due[party] == made[party]:
            continue
        if isinstance(party, int):
            held = f"{count(len(game.hands[party]), 'card')} ({cards_text(game.hands[party])})"
            when = f"seat {party} has {held} and {count(game.stacks[party], 'chip')}"
        else:
            when = f"the {party} pool holds {game.pools.get(party, 0)}"
        sums = (each[party] for each in (due, made))
        words = (f"gets {chips}" if chips > 0 else f"gives {-chips}" for chips in sums)
        yield Row(f"{when}; {_last_move(game)}; {table_of(game)}", *words)


def _leftovers(right: list[Paid], other: list[Paid], game: Game, *_: object) -> list[Row]:
    when = f"round {game.round.number} is over; pools: {pool_list(game.pools)}"
    return _row(when, lambda paid: listed(str(e.source) for e in paid) or "none", right, other)


def _final_shares(right: list[Paid], other: list[Paid], game: Game, heap: Pool) -> list[Row]:
    def words(payments: list[Paid]) -> str:
        net = _net(payments)
        return ", ".join(f"{net[seat]} to seat {seat}" for seat in range(game.table.players))

    when = f"{count(game.pools.get(heap, 0), 'chip')} are left; {table_of(game)}; {stacks_of(game)}"
    return _row(when, words, right, other)


def _first_order(right: Seats, other: Seats, game: Game) -> list[Row]:
    return _row(
        f"{table_of(game)}, in round {game.round.number}; {stacks_of(game)}", _order, right, other
    )


def _pass(right: str, other: str, game: Game, stage: Betting) -> list[Row]:
    when = f"seat {stage.turn} passes; {_stakes(game, stage)}"
    return _row(when, lambda kind: "it stays in" if kind == "check" else "it is out", right, other)


def _later_order(right: Seats, other: Seats, game: Game, stage: Betting) -> list[Row]:
    stakes = " ".join(map(str, stage.stakes))
    when = f"{_last_move(game)}, which leaves {stacks_of(game)}; {table_of(game)}"
    when += f"; {seats(stage.still_in)} still in; the stakes were {stakes}"
    return _row(when, _order, right, other)


def _walkover(right: Seat | None, other: Seat | None, game: Game, still_in: Seats) -> list[Row]:
    sets = listed(f"seat {seat} with {_set(game, seat)}" for seat in still_in) or "nobody"
    return _row(f"nobody has bet; still in: {sets}; {stacks_of(game)}", _seat, right, other)


def _yes(answer: object) -> str:
    return "yes" if answer else "no"


def _last_word(right: bool, other: bool, game: Game, stage: Betting) -> list[Row]:
    return _row(
        f"seat {stage.turn} opened, and nobody raised; {_stakes(game, stage)}", _yes, right, other
    )


def _leader(right: Seat, other: Seat, game: Game, winner: Seat | None) -> list[Row]:
    contests = [event for event in game.events if isinstance(event, Contested)]
    won = "; ".join(f"{seats(e.winners)} won {e.chips}, of {seats(e.seats)}" for e in contests)
    when = f"{won or 'nobody bet'}; {table_of(game)}"
    return _row(when + _last_stakes(game), _seat, right, other)


def _starter(right: Seat | None, other: Seat | None, game: Game, leader: Seat) -> list[Row]:
    able = (
        f"seat {s} holds {cards_text(cards)}"
        for s in game.round.clockwise_from(leader)
        if (cards := suits.opening_cards(game, s))
    )
    when = f"seat {leader} leads; {table_of(game)}"
    when += f"; of the sevens and aces, {'; '.join(able) or 'none was dealt'}"
    return _row(when, _seat, right, other)


def _direction(right: str, other: str, card: Card) -> list[Row]:
    return _row(f"{card} opens the play-out", _way, right, other)


def _in_suit(
    right: Suits, other: Suits, game: Game, seat: Seat, order: str, suit: str
) -> list[Row]:
    def words(turn: Suits) -> str:
        return f"seat {turn.turn} " + (f"plays {turn.due}" if turn.due else "names a suit")

    left = cards_text(card for hand in game.hands for card in hand if card[1] == suit)
    when = f"{_last_move(game)}, going {_way(order)}; {table_of(game)}"
    when += f"; left of that suit: {left or 'none'}"
    return _row(when, words, right, other)


def _in_count(
    right: Seat | None, other: Seat | None, game: Game, seat: Seat, total: int
) -> list[Row]:
    when = f"{_last_move(game)}, for a count of {total}; {_hands(game, game.round.seats)}"
    return _row(when, lambda s: "the run stops" if s is None else _seat(s), right, other)


def _in_run(
    right: Stops | None, other: Stops | None, game: Game, seat: Seat, card: Card
) -> list[Row]:
    def words(turn: Stops | None) -> str:
        return f"seat {turn.turn} plays {turn.rank}{turn.suit or ''}" if turn else "the run stops"

    left = cards_text(c for hand in game.hands for c in hand if c[1] == card[1]) or "none"
    when = f"{_last_move(game)}; {table_of(game)}; {game.round.turned} is turned"
    when += f"; left of that suit: {left}"
    return _row(when, words, right, other)


def _next_leader(right: Seat, other: Seat, game: Game, seat: Seat) -> list[Row]:
    return _row(
        f"{_last_move(game)}, and the run stops; {table_of(game)}; {stacks_of(game)}",
        _seat,
        right,
        other,
    )


def _is_out(right: bool, other: bool, game: Game, seat: Seat) -> list[Row]:
    return _row(
        f"{_last_move(game)}, and has {count(len(game.hands[seat]), 'card')} left",
        _yes,
        right,
        other,
    )


def _choice(right: Sequence[Move | Bets], other: Sequence[Move], game: Game) -> list[Row]:
    return [
        Row(position(game), moves_text([*map(move_text, right)]), f"{move_text(other[0])}, unasked")
    ]


def _broke(right: bool, other: bool, game: Game, seat: Seat) -> list[Row]:
    cost = (
        f"an ante costs {ante_cost(game.table)}, for {count(len(ante_pools(game.table)), 'pool')}"
    )
    return _row(
        f"seat {seat} has {count(game.stacks[seat], 'chip')}; {cost}; {stacks_of(game)}",
        _yes,
        right,
        other,
    )


def _ending(right: str | None, other: str | None, game: Game, solvent: Seats) -> list[Row]:
    when = f"round {game.round.number} is over; {table_of(game)}; {stacks_of(game)}"
    when += f"; {count(len(solvent), 'seat')} not broke"
    return _row(when, _yes, right, other)


QUESTIONS: dict[Function, Question] = {
    dealing.trump_suit: Question("which suit is trump", _trump),
    dealing.antes: Question("what the seats pay as their ante", _antes),
    sweepstake.prizes: Question("who takes which pool in the sweepstake", _prizes),
    betting.stake_payment: Question("what a seat pays for a bet or a call", _stake),
    ranking.best_seats: Question("whose hand wins the showdown", _best),
    pots.side_pots: Question("which side pots lie above the lowest layer", _layers),
    pots.winnings: Question("where the chips of a pot go", _winnings),
    pots.board_prizes: Question(
        "which pools the Poch winner takes besides the stakes", _board_prizes
    ),
    pots.gleich_winner: Question("who takes gleich", _gleich),
    runs.stop_payments: Question("what is given to the seat that ends a run", _payments),
    runs.going_out_payments: Question("what is given to the seat that goes out", _payments),
    ending.leftovers: Question("which pools are cleared from the board", _leftovers),
    ending.final_shares: Question("how the chips left on the board are shared", _final_shares),
    betting.speaking_order: Question("in which order the seats speak at first", _first_order),
    betting.pass_kind: Question("whether a seat that passes stays in", _pass),
    betting.due_after_bet: Question("who has a turn after a bet", _later_order),
    betting.walkover_winner: Question("who wins the betting without a bet", _walkover),
    betting.has_last_word: Question("whether the opener has the last word", _last_word),
    play_out.leader: Question("who leads the play-out", _leader),
    suits.starter: Question("who plays the first card", _starter),
    suits.direction: Question("which way the suits are played", _direction),
    suits.next_in_suit: Question("what comes next in a suit", _in_suit),
    thirty_one.next_in_count: Question("whose turn is next in the count", _in_count),
    stops.next_in_run: Question("what follows a card", _in_run),
    stops.next_in_turn: Question("what follows a card", _in_run),
    runs.next_leader: Question("who leads after a stop", _next_leader),
    runs.is_out: Question("whether a seat has gone out", _is_out),
    legal_moves: Question("which moves a seat may choose from", _choice),
    ending.is_broke: Question("whether a seat is broke", _broke),
    ending.reason_to_end: Question("whether the game ends", _ending),
}
