"""Misreadings of who speaks first, and of the betting before any bet (5.1 to 5.7, 5.15, 5.16)."""

from collections.abc import Sequence

import attrs

from poch_conformance.misreadings.catalogue.helpers import Stakes, anticlockwise_from, with_options
from poch_conformance.misreadings.misreading import Ref, misreads
from poch_ref import Bet, Game
from poch_ref.betting import next_turn, pass_kind
from poch_ref.equipment import Pool, Seat, Seats
from poch_ref.errors import Veto
from poch_ref.pots import nobody_bets
from poch_ref.state import Betting

Winner = Seat | None


def _speaking_from(game: Game, seat: Seat) -> Game:
    order, stakes = game.round.clockwise_from(seat), (0,) * game.table.players
    return next_turn(game, order, game.round.seats, stakes, None)


def _is_last_seat(game: Game, still_in: Sequence[Seat], stakes: Stakes) -> bool:
    return len(still_in) == 1 and not any(stakes) and not game.table.rules.walkover


@misreads("5.1", "betting.start_betting", "boxed")
def dealer_speaks_first(ref: Ref[Game], game: Game) -> Game:
    """The dealer has the first turn in the betting."""
    return _speaking_from(game, game.round.seats[-1])


@misreads("5.1", "betting.start_betting", "modern")
def seat_0_speaks_first(ref: Ref[Game], game: Game) -> Game:
    """Seat 0 has the first turn in the betting, whoever deals."""
    return _speaking_from(game, min(game.round.seats))


@misreads("5.2", "betting.next_turn", "modern")
def betting_goes_anticlockwise(ref: Ref[Game], game: Game, due: Seats, *rest: object) -> Game:
    """After the eldest, the turn goes anticlockwise."""
    last = game.turn if game.phase == "bet" else None
    order = anticlockwise_from(game, game.round.seats[0] if last is None else last)
    return ref(game, tuple(seat for seat in order if seat in due), *rest)


@misreads("5.2", "game.require_turn", "boxed")
def any_seat_may_bet(ref: Ref[None], game: Game, seat: Seat | None) -> None:
    """A betting move is taken from any seat, as that of the seat to move."""
    ref(game, game.turn if game.phase == "bet" else seat)


@misreads("5.2", "betting.make_bet", "historic")
def raise_brings_back_folded_seats(ref: Ref[Game], game: Game, betting: Betting, bet: Bet) -> Game:
    """A raise gives a turn to the seats that have folded, too."""
    rules = game.table.rules
    if any(betting.stakes) and rules.betting == "until-matched":
        betting = attrs.evolve(betting, still_in=game.round.seats)
    return ref(game, betting, bet)


@misreads("5.3", "limits.least_bet", "modern")
def opening_bet_is_at_least_two(ref: Ref[int], game: Game, betting: Betting) -> int:
    """The opening bet is two chips or more."""
    return max(ref(game, betting), 2)


@misreads("5.3", "limits.least_bet", "boxed")
def opening_bet_is_at_least_three(ref: Ref[int], game: Game, betting: Betting) -> int:
    """The opening bet is three chips or more, as in the rulebook's example."""
    return ref(game, betting) if any(betting.stakes) else 3


@misreads("5.3", "limits.call_veto", "historic")
def call_before_any_bet(ref: Ref[Veto | None], game: Game, betting: Betting) -> Veto | None:
    """Before any bet a seat may call, which costs nothing and keeps it in."""
    return ref(game, betting) if any(betting.stakes) else None


@misreads("5.3", "limits.pass_veto", "historic")
def eldest_must_open(ref: Ref[Veto | None], game: Game, betting: Betting) -> Veto | None:
    """The eldest must open the betting if it can, whatever the others may do."""
    is_eldest = betting.turn == game.round.seats[0]
    return ref(with_options(game, opening="must-bet") if is_eldest else game, betting)


@misreads("5.4", "limits.pass_veto", "boxed")
def duty_to_open_is_the_eldests_alone(
    ref: Ref[Veto | None], game: Game, betting: Betting
) -> Veto | None:
    """If the eldest cannot open, the next seat is free to pass."""
    is_eldest = betting.turn == game.round.seats[0]
    return ref(game if is_eldest else with_options(game, opening="pass-drops"), betting)


@misreads("5.4", "betting.pass_kind", "boxed")
def seat_that_cannot_open_stays_in(ref: Ref[str], game: Game, betting: Betting) -> str:
    """A seat that passes because it cannot open is still in at the showdown."""
    return ref(game, betting).replace("cannot-open", "check")


@misreads("5.4", "betting.make_pass", "boxed")
def no_betting_if_the_eldest_cannot_open(ref: Ref[Game], game: Game, betting: Betting) -> Game:
    """If the seat that should open cannot, there is no betting in this round."""
    return nobody_bets(game) if pass_kind(game, betting) == "cannot-open" else ref(game, betting)


@misreads("5.5", "betting.pass_kind", "modern")
def eldest_alone_may_check(ref: Ref[str], game: Game, betting: Betting) -> str:
    """The eldest's first pass is a check, and it is asked again if another seat opens."""
    kind = ref(game, betting)
    return "check" if kind == "drop" and betting.turn == game.round.seats[0] else kind


@misreads("5.5", "betting.next_turn", "modern")
def early_pass_still_shows_its_hand(
    ref: Ref[Game], game: Game, due: Seats, still_in: Seats, stakes: Stakes, opener: Winner
) -> Game:
    """A seat that passed before the opening bet has no more turns, but can win the showdown."""
    if not due and opener is not None and game.table.rules.opening == "pass-drops":
        early = game.round.seats[: game.round.seats.index(opener)]
        still_in = tuple(seat for seat in game.round.seats if seat in (*early, *still_in))
    return ref(game, due, still_in, stakes, opener)


@misreads("5.6", "betting.due_after_bet", "historic")
def checker_is_not_asked_again(ref: Ref[Seats], game: Game, betting: Betting) -> Seats:
    """A seat that checked stays in, but has no turn to answer the opening bet."""
    return ref(game, betting) if any(betting.stakes) else betting.waiting


@misreads("5.7", "betting.pass_kind", "boxed", opening="pass-checks")
def one_lap_check_stays_in(ref: Ref[str], game: Game, betting: Betting) -> str:
    """In one lap, a seat that passes before any bet is still in at the showdown."""
    return ref(game, betting).replace("lap-check", "check")


@misreads("5.7", "betting.make_bet", "boxed", opening="pass-checks")
def one_lap_checker_is_asked_again(ref: Ref[Game], game: Game, betting: Betting, bet: Bet) -> Game:
    """In one lap, the seats that passed before the opening bet get a turn to answer it."""
    if pass_kind(game, betting) == "lap-check":
        others = game.round.clockwise_from(betting.turn)[1:]
        betting = attrs.evolve(betting, waiting=others, still_in=game.round.seats)
    return ref(game, betting, bet)


@misreads("5.15", "limits.pass_veto", "modern")
def last_seat_may_not_pass(ref: Ref[Veto | None], game: Game, betting: Betting) -> Veto | None:
    """When all the others have passed, the last seat has to bet if it can."""
    if _is_last_seat(game, betting.still_in, betting.stakes):
        game = with_options(game, opening="must-bet")
    return ref(game, betting)


@misreads("5.15", "betting.walkover_winner", "modern")
def last_seat_wins_without_a_bet(ref: Ref[Winner], game: Game, still_in: Seats) -> Winner:
    """When all the others have passed, the last seat wins without a bet, whatever it holds."""
    return still_in[0] if _is_last_seat(game, still_in, ()) else ref(game, still_in)


@misreads("5.15", "betting.next_turn", "modern")
def last_seat_has_no_turn(
    ref: Ref[Game], game: Game, due: Seats, still_in: Seats, stakes: Stakes, opener: Winner
) -> Game:
    """When all the others have passed, the betting ends without a winner."""
    return ref(game, () if _is_last_seat(game, still_in, stakes) else due, still_in, stakes, opener)


@misreads("5.16", "betting.walkover_winner", "modern", walkover=True)
def walkover_only_before_the_first_turn(ref: Ref[Winner], game: Game, still_in: Seats) -> Winner:
    """A walkover is looked for before the first turn, and not after a pass."""
    return None if game.phase == "bet" else ref(game, still_in)


@misreads("5.16", "betting.walkover_winner", "modern", walkover=True, deal="five")
def walkover_only_after_a_pass(ref: Ref[Winner], game: Game, still_in: Seats) -> Winner:
    """A walkover is looked for after each pass, and not before the first turn."""
    return ref(game, still_in) if game.phase == "bet" else None


@misreads("5.16", "betting.walkover_winner", "modern", walkover=True)
def walkover_ignores_sets(ref: Ref[Winner], game: Game, still_in: Seats) -> Winner:
    """A walkover goes to the last seat still in, whether or not any seat holds a pair."""
    return ref(with_options(game, need_set=False), still_in)


@misreads("5.16", "betting.walkover_winner", "modern", walkover=True, broke="plays-short")
def walkover_ignores_seats_without_chips(ref: Ref[Winner], game: Game, still_in: Seats) -> Winner:
    """A seat without chips is no contender for a walkover."""
    return ref(game, tuple(s for s in still_in if game.stacks[s] or game.table.rules.debt))


@misreads("5.16", "pots.board_prizes", "boxed", walkover=True, opening="pass-drops")
def walkover_takes_only_the_stake_pool(
    ref: Ref[list[tuple[str, Pool]]], game: Game, winner: Seat
) -> list[tuple[str, Pool]]:
    """The winner of a walkover takes none of the pools that the board adds."""
    staked = isinstance(game.stage, Betting) and any(game.stage.stakes)
    return ref(game, winner) if staked or not game.table.rules.walkover else []
