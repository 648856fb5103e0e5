"""Which rules a step of the game puts to the test: those that it could have shown broken."""

from collections.abc import Iterator

from poch_ref import Bet, Game, NameSuit, Pass, Play, RuleSet
from poch_ref.ending import is_broke
from poch_ref.equipment import Hand, next_rank
from poch_ref.events import Anted, Contested, Moved, Noted, Paid
from poch_ref.limits import (
    bet_veto,
    call_veto,
    lacks_set,
    least_bet,
    pass_veto,
    possible_bets,
)
from poch_ref.pots import threes_of_a_kind
from poch_ref.ranking import strength
from poch_ref.state import Betting, Suits, ThirtyOne, holder_of
from poch_ref.sweepstake import claims, honours, trumps_of, turned_card_owner
from poch_ref.thirty_one import POINTS, fitting_cards


def rules_met(before: Game, game: Game) -> list[str]:
    """The rules tested by the step from `before` to `game`. Some may not apply."""
    met: list[str] = []
    for event in game.events:
        if type(event) is Moved:
            met += _move_rules(before, game, event)
        elif type(event) is Paid:
            if event.chips or event.rule == "6.28":
                met.append(event.rule)
            if type(event.source) is int and not game.stacks[event.source] and game.phase != "over":
                met.append("7.5")
        elif type(event) is Anted:
            met.append(event.rule)
        elif type(event) is Contested:
            met += _contest_rules(before, game, event)
        elif type(event) is Noted:
            met += _noted_rules(before, game, event)
    if before.stage.phase in ("deal", "ante") and game.phase != "ante":
        met += _sweepstake_rules(before, game)
    return met if len(met) < 4 else list(dict.fromkeys(met))  # once a step, however many pay


def limits_shown(game: Game) -> list[str]:
    """The rules that a `legal` list tests by what it leaves out."""
    stage = game.stage
    if isinstance(stage, Betting):
        bets = possible_bets(game, stage)
        above = bets.most + 1 if bets and bets.most is not None else least_bet(game, stage)
        vetoes = pass_veto(game, stage), call_veto(game, stage), bet_veto(game, stage, above)
        return [veto[0] for veto in vetoes if veto]
    return ["6.4"] if stage.phase == "play" else []


def _move_rules(before: Game, game: Game, moved: Moved) -> list[str]:
    stage = before.stage
    if isinstance(stage, Betting):
        return list(_betting_rules(before, stage, game, moved))
    met = [moved.rule]
    if isinstance(stage, Suits):
        met += _suits_rules(stage, game, moved)
    elif isinstance(stage, ThirtyOne):
        met.append("6.15")
    elif isinstance(moved.move, Play) and moved.move.card[0] in "2KA":
        met.append("1.5")
    return met


def _suits_rules(stage: Suits, game: Game, moved: Moved) -> Iterator[str]:
    if isinstance(moved.move, NameSuit):
        yield "6.11"
    following = game.stage
    if isinstance(moved.move, Play) and isinstance(following, Suits):
        if not stage.order:
            yield "6.7"
        laid = following.order.index(moved.move.card[0])
        if (following.order.index(following.due[0]) if following.due else 8) > laid + 1:
            yield "6.9"


def _betting_rules(before: Game, stage: Betting, game: Game, moved: Moved) -> Iterator[str]:
    rules, following = game.table.rules, game.stage
    if any(stage.stakes) or not isinstance(moved.move, Pass):
        yield moved.rule
    if isinstance(moved.move, Bet):
        yield "5.11"
        if not any(stage.stakes) and stage.turn != game.round.seats[0]:
            yield opening_rule(rules)  # only a bet shows what an earlier pass meant
        if any(stage.stakes):
            yield lap_rule(rules)
        if any(stage.stakes[seat] and not before.stacks[seat] for seat in stage.still_in):
            yield "5.24"
    if isinstance(following, Betting):
        yield "5.2"
        able = [seat for seat in following.still_in if not lacks_set(game, seat)]
        last = len(able) == 1 or (not following.waiting and len(able) > 1)
        if last and not any(following.stakes):
            yield "5.15"
    elif any(stage.stakes):
        yield lap_rule(rules)


def opening_rule(rules: RuleSet) -> str:
    if rules.opening == "pass-checks":
        return "5.7" if rules.betting == "one-lap" else "5.6"
    return "5.4" if rules.opening == "must-bet" else "5.5"


def lap_rule(rules: RuleSet) -> str:
    return "5.12" if rules.betting == "one-lap" else "5.14"


def _contest_rules(before: Game, game: Game, contest: Contested) -> Iterator[str]:
    rules, hands, first = game.table.rules, before.hands, contest.winners[0]
    hands = hands if hands[first] else game.hands
    if not hands[first]:  # a walkover and no play-out, all in the reply to `deal`
        return
    trump = (before if before.round.turned else game).round.trump
    for rival in contest.seats:
        if rival != first:
            yield from ranking_rules(rules, trump, hands[first], hands[rival])
            if strength(rules, trump, hands[first]) == strength(rules, trump, hands[rival]):
                yield "4.9" if rules.ties == "eldest" else "4.10"
    if len(contest.winners) > 1:
        yield "4.12"
    if contest.chips % len(contest.winners):
        yield "4.11"
    if isinstance(before.stage, Betting) and was_outbid(before.stage, game, first):
        yield "5.13"


def was_outbid(stage: Betting, game: Game, seat: int) -> bool:
    """Whether the seat's stake was below the highest when the last move ended the betting."""
    last = next(event for event in game.events if isinstance(event, Moved))
    highest = last.move.stake if isinstance(last.move, Bet) else max(stage.stakes)
    return seat != last.seat and stage.stakes[seat] < highest


def ranking_rules(rules: RuleSet, trump: str, one: Hand, other: Hand) -> list[str]:
    """The rule that decides between two hands, then the others that bear on it."""
    (worse, loser), (better, winner) = sorted((strength(rules, trump, h), h) for h in (one, other))
    if better[0] != worse[0]:
        met = ["4.2"]
    elif better[1] != worse[1]:
        met = ["4.3"]
    elif rules.tie_break == "trump":
        met = ["4.6"]
    else:
        ran_out = better[2] != worse[2] == better[2][: len(worse[2])]
        met = ["4.8"] if ran_out else ["4.7"]
    if better[0] == 1:
        met.append("4.4")
    if _groups(loser) > 1:
        met.append("4.5")
    if _groups(winner) > 1:
        met.append("4.1")
    if better[0] == worse[0] and {better[1], worse[1]} & {0, 12}:
        met.append("1.5")
    return met


def _groups(hand: Hand) -> int:
    ranks = "".join(hand)[::2]
    return len({rank for rank in ranks if ranks.count(rank) > 1})


def _noted_rules(before: Game, game: Game, noted: Noted) -> list[str]:
    match noted.what:
        case "trump" | "sits-out":  # tested by the sweepstake, and by the next deal
            return []
        case "deals-next":  # who deals is tested by the next deal
            return _ending_rules(game)
        case "leads":
            return list(_lead_rules(game, noted))
        case "stop":
            return [noted.rule, "6.22", "6.23"]
        case "goes-out":
            free = ["6.26"] * (not game.table.rules.card_payment)  # else its payments count
            return ["6.24", "8.7", *free, *(["6.25"] if _would_stop(before, game) else [])]
        case "game-over":
            return [noted.rule, *_ending_rules(game), *(["7.13"] if game.pools else [])]
    return [noted.rule]


def _lead_rules(game: Game, noted: Noted) -> Iterator[str]:
    if noted.rule == "6.3" or noted.seat != game.round.seats[0]:
        yield noted.rule
    if game.phase == "play" and game.turn != noted.seat:
        yield "6.6"
    if game.phase == "play" and game.table.rules.board == "gleich":
        yield "5.34"
        threes = threes_of_a_kind(game)
        if len(threes) > 1 or any(_groups(game.hands[seat]) > 1 for *_, seat in threes):
            yield "5.35"


def _would_stop(before: Game, game: Game) -> bool:
    """Whether the card with which a seat went out would also have stopped the run."""
    last = next((event.move for event in game.events if isinstance(event, Moved)), None)
    stage = before.stage
    if not isinstance(last, Play) or stage.turn is None:
        return False
    if isinstance(stage, ThirtyOne):
        total = stage.total + POINTS[last.card[0]]
        others = before.round.clockwise_from(stage.turn)[1:]
        return not any(fitting_cards(before, seat, total) for seat in others)
    rank = next_rank(game.table.pack, last.card[0])
    if game.table.rules.play_out == "stops-in-turn":
        return all(card[0] != rank for card in before.hands[before.round.left_of(stage.turn)])
    return rank is None or holder_of(before, rank + last.card[1]) is None


def _ending_rules(game: Game) -> list[str]:
    met = ["7.8"] if game.phase == "deal" else []
    if min(game.stacks) < 0:
        met.append("7.1")
    if any(is_broke(game, seat) for seat in range(game.table.players)):
        met += ["7.3", "7.4"]
    return met


def _sweepstake_rules(before: Game, game: Game) -> Iterator[str]:
    if game.phase == "bet":
        yield "5.1"
    if before.phase == "ante":
        yield "2.5"
    won = {event.source: event for event in game.events if isinstance(event, Paid)}
    if won:
        yield "2.11"
    if any(pool in before.pools and pool not in ("poch", "centre") for pool in game.pools):
        yield "3.8"
    if game.round.turned:  # else the round is already over, and the cards are gone
        yield from _claim_rules(game, won)


def _claim_rules(game: Game, won: dict[int | str, Paid]) -> Iterator[str]:
    turned, owner = game.round.turned[0], turned_card_owner(game)
    if owner is None and any(rank == turned for *_, rank in honours(game.table.pack)):
        yield "3.9"
    runners = set()
    for seat in game.round.seats:
        held = trumps_of(game, seat)
        joined = held | {turned} if seat == owner else held
        for _, pool, ranks in claims(game) if joined else ():
            if not joined.issuperset(ranks):
                continue
            if seat == owner and turned in ranks and pool in ("marriage", "sequence"):
                yield from ("3.12", "3.13")
            if pool == "sequence":
                runners.add(seat)
            if pool in game.pools or (pool in won and won[pool].target != seat):
                yield "3.14"
    if len(runners) > 1:
        yield "3.6"
