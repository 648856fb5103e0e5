"""Misreadings of passing, calling and raising, and of when they end (5.8 to 5.14, 5.17)."""

import attrs

from poch_conformance.misreadings.catalogue.helpers import Stakes, transfer, with_options
from poch_conformance.misreadings.misreading import Ref, misreads
from poch_ref import Bet, Call, Game, Pass, RuleSet
from poch_ref.equipment import Seat, Seats
from poch_ref.errors import Veto
from poch_ref.events import Moved
from poch_ref.limits import call_veto, possible_bets
from poch_ref.pots import Layer
from poch_ref.state import Betting, Table

Ceilings = list[tuple[int, Veto]]
Staked = tuple[Game, Stakes]


def _no_raise_if(barred: bool, limits: Ceilings, betting: Betting) -> Ceilings:
    return (
        [*limits, (max(betting.stakes), ("5.10", "the seat may not raise"))] if barred else limits
    )


def _paying_afresh(game: Game, betting: Betting, stake: int) -> Game:
    """Charge the seat its earlier stake once more, as far as it has chips to spare."""
    earlier = betting.stakes[betting.turn]
    spare = game.stacks[betting.turn] - (stake - earlier)
    return transfer(game, "5.9", betting.turn, game.table.board.stake_pool, min(earlier, spare))


def _is_one_lap(game: Game) -> bool:
    return game.table.rules.betting == "one-lap"


@misreads("5.8", "betting.make_pass", "modern")
def folding_returns_the_stake(ref: Ref[Game], game: Game, betting: Betting) -> Game:
    """A seat that folds takes its stake back."""
    seat, stakes = betting.turn, betting.stakes
    if stakes.count(max(stakes)) > 1 or stakes[seat] < max(stakes):
        game = transfer(game, "5.8", game.table.board.stake_pool, seat, stakes[seat])
        betting = attrs.evolve(betting, stakes=(*stakes[:seat], 0, *stakes[seat + 1 :]))
    return ref(game, betting)


@misreads("5.8", "limits.pass_veto", "historic")
def seat_with_a_stake_may_not_fold(
    ref: Ref[Veto | None], game: Game, betting: Betting
) -> Veto | None:
    """A seat that has already staked chips must call a raise if it can."""
    if betting.stakes[betting.turn] and not call_veto(game, betting):
        return "5.8", "a seat with a stake stays in"
    return ref(game, betting)


@misreads("5.9", "betting.put_up", "boxed")
def call_matches_the_opening_bet(
    ref: Ref[Staked], game: Game, betting: Betting, moved: Moved, stake: int
) -> Staked:
    """In one lap, a call matches the opening bet even after a raise."""
    if isinstance(moved.move, Call) and _is_one_lap(game):
        stake = min(filter(None, betting.stakes), default=0)
    return ref(game, betting, moved, stake)


@misreads("5.9", "betting.put_up", "historic")
def call_pays_the_whole_stake(
    ref: Ref[Staked], game: Game, betting: Betting, moved: Moved, stake: int
) -> Staked:
    """A seat that calls a raise pays the whole highest stake, not the difference."""
    if moved.rule == "5.9":
        game = _paying_afresh(game, betting, stake)
    return ref(game, betting, moved, stake)


@misreads("5.10", "betting.put_up", "modern")
def raise_pays_the_whole_stake(
    ref: Ref[Staked], game: Game, betting: Betting, moved: Moved, stake: int
) -> Staked:
    """A seat that raises pays the whole amount, although it has staked part of it already."""
    if moved.rule == "5.10":
        game = _paying_afresh(game, betting, stake)
    return ref(game, betting, moved, stake)


def _clamped(game: Game, betting: Betting, stake: int) -> Bet:
    bets = possible_bets(game, betting)
    return Bet(min(stake, bets.most) if bets and bets.most is not None else stake)


@misreads("5.10", "betting.make_bet", "boxed")
def raise_is_on_top_of_the_highest_stake(
    ref: Ref[Game], game: Game, betting: Betting, bet: Bet
) -> Game:
    """The number in a raise is the increase over the highest stake."""
    return ref(game, betting, _clamped(game, betting, bet.stake + max(betting.stakes)))


@misreads("5.10", "betting.make_bet", "historic")
def raise_is_on_top_of_its_own_stake(
    ref: Ref[Game], game: Game, betting: Betting, bet: Bet
) -> Game:
    """The number in a raise is what the seat adds to its stake."""
    return ref(game, betting, _clamped(game, betting, bet.stake + betting.stakes[betting.turn]))


@misreads("5.10", "limits.least_bet", "boxed")
def raise_may_equal_the_highest_stake(ref: Ref[int], game: Game, betting: Betting) -> int:
    """A bet that only equals the highest stake counts as a raise."""
    return ref(game, betting) - (betting.stakes[betting.turn] < max(betting.stakes))


@misreads("5.10", "limits.least_bet", "historic")
def raise_is_at_least_the_last_raise(ref: Ref[int], game: Game, betting: Betting) -> int:
    """A raise is by at least as much as the last bet or raise, as in poker."""
    *_, lower, highest = [0, 0, *sorted(set(betting.stakes))]
    return max(ref(game, betting), 2 * highest - lower)


@misreads("5.10", "limits.ceilings", "modern")
def only_one_raise(ref: Ref[Ceilings], game: Game, betting: Betting) -> Ceilings:
    """A bet can be raised only once in a round."""
    was_raised = len(set(betting.stakes) - {0}) > 1 and betting.opener is None
    return _no_raise_if(was_raised, ref(game, betting), betting)


@misreads("5.10", "limits.ceilings", "historic")
def only_the_first_bettor_raises_again(
    ref: Ref[Ceilings], game: Game, betting: Betting
) -> Ceilings:
    """Of the seats that have staked, only the first in seat order may raise again."""
    staked = [seat for seat in game.round.seats if betting.stakes[seat]]
    barred = betting.turn in staked[1:] and not betting.last_word
    return _no_raise_if(barred, ref(game, betting), betting)


@misreads("5.11", "betting.make_betting_move", "modern")
def stakes_lie_in_the_other_pool(
    ref: Ref[Game], game: Game, betting: Betting, move: Pass | Call | Bet
) -> Game:
    """During the betting the stakes lie in centre in place of poch, or the other way round."""
    right = game.table.board.stake_pool
    wrong = "centre" if right == "poch" else "poch"
    game = ref(transfer(game, "5.11", wrong, right, sum(betting.stakes)), betting, move)
    staked = sum(game.stage.stakes) if isinstance(game.stage, Betting) else 0
    return transfer(game, "5.11", right, wrong, staked)


@misreads("5.11", "setup.make_table", "boxed")
def boxed_stakes_lie_on_the_joker(ref: Ref[Table], rules: RuleSet, players: int) -> Table:
    """On the boxed board the stakes lie in the poch pool, and the centre is left alone."""
    table = ref(rules, players)
    board = attrs.evolve(table.board, stake_pool="poch")
    return attrs.evolve(table, board=board) if rules.board == "boxed" else table


@misreads("5.12", "betting.next_turn", "boxed")
def lap_ends_before_the_dealer(
    ref: Ref[Game], game: Game, due: Seats, still_in: Seats, stakes: Stakes, opener: Seat | None
) -> Game:
    """After a bet the lap ends before the dealer's turn, and the dealer stays in for nothing."""
    if _is_one_lap(game) and any(stakes) and due == (game.round.dealer,):
        due = ()
    return ref(game, due, still_in, stakes, opener)


@misreads("5.12", "betting.due_after_bet", "boxed")
def opener_answers_a_raise(ref: Ref[Seats], game: Game, betting: Betting) -> Seats:
    """In one lap, an opener that is outbid gets a second turn."""
    due = ref(game, betting)
    if _is_one_lap(game) and betting.opener not in (None, betting.turn):
        return (*due, *(seat for seat in betting.still_in if seat == betting.opener))
    return due


@misreads("5.13", "pots.showdown", "boxed")
def outbid_seat_is_out(ref: Ref[Game], game: Game, still_in: Seats, stakes: Stakes) -> Game:
    """In one lap, a seat that is outbid is out."""
    highest = tuple(seat for seat in still_in if stakes[seat] == max(stakes))
    return ref(game, highest if highest and _is_one_lap(game) else still_in, stakes)


@misreads("5.13", "pots.showdown", "boxed")
def outbid_seat_tops_up(ref: Ref[Game], game: Game, still_in: Seats, stakes: Stakes) -> Game:
    """In one lap, a seat that is outbid pays the difference before the showdown."""
    for seat in still_in if _is_one_lap(game) else ():
        game = transfer(game, "5.13", seat, game.table.board.stake_pool, max(stakes) - stakes[seat])
    return ref(game, still_in, stakes)


@misreads("5.13", "pots.side_pots", "boxed")
def outbid_seat_wins_only_what_it_matched(
    ref: Ref[list[Layer]], game: Game, *rest: object
) -> list[Layer]:
    """In one lap, a seat that is outbid can win only as much as it matched."""
    return ref(with_options(game, short_stack="side-pots") if _is_one_lap(game) else game, *rest)


@misreads("5.14", "betting.due_after_bet", "modern")
def raise_does_not_reopen_the_betting(ref: Ref[Seats], game: Game, betting: Betting) -> Seats:
    """After a raise, seats that have already had their turn are not asked again."""
    return betting.waiting if any(betting.stakes) else ref(game, betting)


@misreads("5.14", "betting.due_after_bet", "historic")
def raise_is_answered_from_the_eldest(ref: Ref[Seats], game: Game, betting: Betting) -> Seats:
    """After a raise, the other seats answer in seat order from the eldest."""
    due = ref(game, betting)
    return tuple(s for s in game.round.seats if s in due) if any(betting.stakes) else due


@misreads("5.14", "betting.make_call", "modern")
def first_call_ends_the_betting(ref: Ref[Game], game: Game, betting: Betting) -> Game:
    """The betting ends as soon as one seat calls."""
    return ref(game, betting if _is_one_lap(game) else attrs.evolve(betting, waiting=()))


@misreads("5.17", "limits.pass_veto", "historic")
def last_word_may_be_a_pass(ref: Ref[Veto | None], game: Game, betting: Betting) -> Veto | None:
    """The opener may fold on its last word."""
    return ref(game, attrs.evolve(betting, last_word=False))


@misreads("5.17", "betting.next_turn", "historic")
def raiser_has_a_last_word_too(
    ref: Ref[Game], game: Game, due: Seats, still_in: Seats, stakes: Stakes, opener: Seat | None
) -> Game:
    """A seat whose raise is called has a last word, like the opener."""
    raisers = [e.seat for e in game.events if isinstance(e, Moved) and e.rule == "5.10"]
    return ref(game, due, still_in, stakes, raisers[0] if raisers else opener)


@misreads("5.17", "betting.has_last_word", "historic")
def last_word_without_a_call(ref: Ref[bool], game: Game, betting: Betting) -> bool:
    """The opener has a last word even if all the others have folded."""
    return game.table.rules.last_word and possible_bets(game, betting) is not None


@misreads("5.17", "betting.has_last_word", "historic")
def last_word_without_the_means_to_raise(ref: Ref[bool], game: Game, betting: Betting) -> bool:
    """The opener has a last word even if it cannot raise."""
    return ref(with_options(game, debt=True, max_stake=0), betting)


@misreads("5.17", "betting.has_last_word", "historic")
def last_word_only_if_all_called(ref: Ref[bool], game: Game, betting: Betting) -> bool:
    """The opener has a last word only if no seat folded."""
    return ref(game, betting) and betting.still_in == game.round.seats


@misreads("5.17", "betting.has_last_word", "historic")
def call_for_less_gives_no_last_word(ref: Ref[bool], game: Game, betting: Betting) -> bool:
    """The opener has a last word only if some seat called its bet in full."""
    return ref(game, betting) and betting.stakes.count(max(betting.stakes)) > 1
