"""Chapter 3: the trumps that win the board's pools."""

from collections.abc import Mapping

from poch_ref.betting import start_betting
from poch_ref.equipment import Pack, Pool, Rank, Seat
from poch_ref.events import Paid
from poch_ref.state import Game, record, take_pool

Stakeholders = Mapping[Seat, frozenset[Pool]]  # the pools that each seat may win
Claim = tuple[str, Pool, str]  # the rule, the pool, and the trump ranks that one hand needs


def sweepstake(game: Game, paid: Stakeholders) -> Game:
    """Pay the prizes, and go on to the betting."""
    return start_betting(record(game, *prizes(game, paid)))


def prizes(game: Game, paid: Stakeholders) -> list[Paid]:
    """Each pool goes to its best claim. 3.8: a pool that nobody wins stays as it is."""
    trumps = {seat: trumps_of(game, seat) for seat in game.round.seats}
    won: dict[Pool, Paid] = {}
    for rule, pool, ranks in claims(game):
        for seat, held in trumps.items():
            if held.issuperset(ranks) and pool not in won and may_win(paid, seat, pool):
                won[pool] = take_pool(game, rule, pool, seat)
    for prize in turned_card_prizes(game, paid):
        won[str(prize.source)] = prize
    return list(won.values())


def may_win(paid: Stakeholders, seat: Seat, pool: Pool) -> bool:
    """3.14: a seat is ignored for a pool that it skipped. 3.1: as for one the board lacks."""
    return pool in paid.get(seat, ())


def trumps_of(game: Game, seat: Seat) -> set[Rank]:
    """The ranks of a seat's trumps. 3.12, 3.13: with the turned card only if that combines."""
    trump = game.round.trump
    ranks = {card[0] for card in game.hands[seat] if card[1] == trump}
    if game.table.rules.turned_combines and seat == turned_card_owner(game):
        ranks.add(game.round.turned[0])
    return ranks


def claims(game: Game) -> list[Claim]:
    """Every way to win a pool; of several ways to one pool, the best comes first."""
    marriage = ("3.3", "marriage", "KQ")  # on top of the king's and the queen's own pools
    return [*honours(game.table.pack), marriage, *sequences(game)]


def honours(pack: Pack) -> list[Claim]:
    """3.1: five single trumps have a pool each. 3.2: a German pack's two stands for the ace."""
    ace = ("3.2", "ace", "2") if pack.is_german else ("3.1", "ace", "A")
    others = (("king", "K"), ("queen", "Q"), ("jack", "J"), ("ten", "T"))
    return [ace, *(("3.1", pool, rank) for pool, rank in others)]


def sequences(game: Game) -> list[Claim]:
    """The trumps that win the sequence pool, best first."""
    sequence = game.table.rules.sequence
    if sequence == "any-of-7-8-9":
        return [("3.7", "sequence", rank) for rank in "987"]
    if sequence == "any-run":
        numbers = number_ranks(game.table.pack)
        runs = [numbers[low : low + 3] for low in range(len(numbers) - 2)]
        return [("3.5", "sequence", run) for run in reversed(runs)]  # 3.6: the highest wins
    return [("3.4", "sequence", sequence.replace("-", ""))]


def number_ranks(pack: Pack) -> str:
    """3.5: the number cards up to the ten, without the ace or a German pack's two."""
    numbers = "3456789T" if pack.is_german else "23456789T"
    return "".join(rank for rank in numbers if rank in pack.ranks)


def turned_card_owner(game: Game) -> Seat | None:
    """The seat for which the turned card counts."""
    if game.table.rules.turned_card == "dealer":
        return game.round.dealer  # 3.10
    if game.table.rules.turned_card == "next":
        dealt = sum(len(hand) for hand in game.hands)
        return game.round.seats[dealt % len(game.round.seats)]  # 3.11
    return None  # 3.9


def turned_card_prizes(game: Game, paid: Stakeholders) -> list[Paid]:
    """3.10, 3.11: a turned honour wins its own pool for its owner."""
    owner = turned_card_owner(game)
    if owner is None:
        return []
    rule = "3.10" if game.table.rules.turned_card == "dealer" else "3.11"
    return [
        take_pool(game, rule, pool, owner)
        for _, pool, rank in honours(game.table.pack)
        if rank == game.round.turned[0] and may_win(paid, owner, pool)
    ]
