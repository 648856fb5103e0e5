"""Chapter 5: whose turn it is in the betting, and when the betting ends."""

from poch_ref.equipment import Seat, Seats
from poch_ref.errors import IllegalMove
from poch_ref.events import Moved, Noted, Paid
from poch_ref.limits import betting_veto, lacks_set, means, possible_bets
from poch_ref.moves import CALL, PASS, Bet, Call, Pass
from poch_ref.pots import award_poch, nobody_bets, showdown
from poch_ref.state import Betting, Game, enter, record

PASSES = {"cannot-open": "5.4", "drop": "5.5", "check": "5.6", "lap-check": "5.7", "fold": "5.8"}


def start_betting(game: Game) -> Game:
    """Every seat is in, and none has a stake."""
    return next_turn(game, speaking_order(game), game.round.seats, (0,) * game.table.players, None)


def speaking_order(game: Game) -> Seats:
    """5.1: the eldest speaks first. 5.2: the others follow in seat order."""
    return game.round.seats


def make_betting_move(game: Game, betting: Betting, move: Pass | Call | Bet) -> Game:
    """Check the move, pay for it, and pass the turn."""
    if veto := betting_veto(game, betting, move):
        raise IllegalMove(*veto)
    if isinstance(move, Pass):
        return make_pass(game, betting)
    if isinstance(move, Call):
        return make_call(game, betting)
    return make_bet(game, betting, move)


def make_pass(game: Game, betting: Betting) -> Game:
    """5.8: the stake of a seat that passes stays where it is."""
    kind, still_in = pass_kind(game, betting), betting.still_in
    if kind != "check":  # only a check keeps the seat in
        still_in = tuple(seat for seat in still_in if seat != betting.turn)
    game = enter(game, betting, Moved(PASSES[kind], betting.turn, PASS))
    return next_turn(game, betting.waiting, still_in, betting.stakes, betting.opener)


def pass_kind(game: Game, betting: Betting) -> str:
    """Which of `PASSES` this is: 5.8 after a bet, and before one 5.4, 5.5, 5.6 or 5.7."""
    rules = game.table.rules
    if any(betting.stakes):
        return "fold"
    if rules.opening == "pass-checks":
        return "lap-check" if rules.betting == "one-lap" else "check"
    return "cannot-open" if rules.opening == "must-bet" else "drop"


def make_call(game: Game, betting: Betting) -> Game:
    """5.9: match the highest stake. 5.17: which costs the opener nothing."""
    stake, rule = max(betting.stakes), "5.17" if betting.last_word else "5.9"
    chips = means(game, betting, betting.turn)
    if chips < stake and not game.table.rules.debt:
        stake, rule = chips, "5.23"  # a call for less, with all that the seat has
    game, stakes = put_up(game, betting, Moved(rule, betting.turn, CALL), stake)
    return next_turn(game, betting.waiting, betting.still_in, stakes, betting.opener)


def make_bet(game: Game, betting: Betting, bet: Bet) -> Game:
    """5.3: open the betting. 5.10: or raise."""
    rule, opener = ("5.10", None) if any(betting.stakes) else ("5.3", betting.turn)
    game, stakes = put_up(game, betting, Moved(rule, betting.turn, bet), bet.stake)
    return next_turn(game, due_after_bet(game, betting), betting.still_in, stakes, opener)


def put_up(game: Game, betting: Betting, moved: Moved, stake: int) -> tuple[Game, tuple[int, ...]]:
    """The game and the stakes, once the seat to move has brought its stake up to this."""
    stakes = list(betting.stakes)
    stakes[betting.turn] = stake
    return record(game, moved, stake_payment(game, betting, moved, stake)), tuple(stakes)


def stake_payment(game: Game, betting: Betting, moved: Moved, stake: int) -> Paid:
    """5.9, 5.10: the seat pays what its stake lacks. 5.11: into the board's stake pool."""
    lacking = stake - betting.stakes[betting.turn]
    return Paid(moved.rule, betting.turn, game.table.board.stake_pool, lacking)


def due_after_bet(game: Game, betting: Betting) -> Seats:
    """The seats that have a turn after a bet."""
    if game.table.rules.betting == "one-lap":
        return betting.waiting  # 5.12: one turn each. 5.13: an outbid seat just stays in
    others = game.round.clockwise_from(betting.turn)[1:]  # 5.14
    return tuple(s for s in others if s in betting.still_in and not is_all_in(game, betting, s))


def is_all_in(game: Game, betting: Betting, seat: Seat) -> bool:
    """5.24: a seat that has staked all its chips stays in, and has no more turns."""
    rules = game.table.rules
    side_pots = rules.short_stack == "side-pots" and not rules.debt
    return side_pots and betting.stakes[seat] > 0 and game.stacks[seat] == 0


def next_turn(
    game: Game, due: Seats, still_in: Seats, stakes: tuple[int, ...], opener: Seat | None
) -> Game:
    """Give the turn to the first seat that is due one, or else end the betting."""
    if not any(stakes) and (winner := walkover_winner(game, still_in)) is not None:
        return award_poch(game, "5.16", (winner,))  # all that a Poch winner takes
    if due:  # 5.15: even the last seat left has its turn
        return enter(game, Betting(due[0], due[1:], still_in, stakes, opener))
    if not any(stakes):
        return nobody_bets(game)
    if opener is not None:
        word = Betting(opener, (), still_in, stakes, last_word=True)
        if has_last_word(game, word):
            return enter(game, word, Noted("5.17", "last-word", opener))
    return showdown(game, still_in, stakes)


def walkover_winner(game: Game, still_in: Seats) -> Seat | None:
    """5.16: the only seat still in that has what a bet needs."""
    if not game.table.rules.walkover:
        return None
    able = [seat for seat in still_in if not lacks_set(game, seat)]
    return able[0] if len(able) == 1 else None


def has_last_word(game: Game, betting: Betting) -> bool:
    """5.17: an opener who was called, and not raised, speaks again if able to raise."""
    called = len(betting.still_in) > 1
    return game.table.rules.last_word and called and possible_bets(game, betting) is not None
