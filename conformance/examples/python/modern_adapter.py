"""The adapter for modern_poch.py. It translates, and holds no rules."""

from collections.abc import Iterable
from typing import Literal

from modern_poch import TABLE_SIZES, Card, NotAllowed, Stage, Suit, Table, best_set

from poch_conformance import (
    DealRequest,
    Dealt,
    Hello,
    MoveRequest,
    NewRequest,
    Ranked,
    RankRequest,
    Refused,
    State,
    Unsupported,
    serve,
)

MODERN = {"base": "modern"}
RANK_LETTERS = "23456789TJQKA"
SUITS = dict(zip("cdhs", Suit, strict=True))
POOL_OF_CUP = {"wedding": "marriage", "run": "sequence", "pot": "poch", "middle": "centre"}
CUP_OF_POOL = {pool: cup for cup, pool in POOL_OF_CUP.items()}
PHASES: dict[Stage, Literal["deal", "bet", "play", "over"]] = {
    Stage.WAITING: "deal",
    Stage.BIDDING: "bet",
    Stage.SHEDDING: "play",
    Stage.FINISHED: "over",
}


def read_card(text: str) -> Card:
    return Card(RANK_LETTERS.index(text[0]) + 2, SUITS[text[1]])


def show_card(card: Card) -> str:
    return RANK_LETTERS[card.rank - 2] + card.suit.name[0].lower()


def read_hands(hands: Iterable[Iterable[str]]) -> list[list[Card]]:
    return [[read_card(text) for text in hand] for hand in hands]


def show_hands(hands: Iterable[Iterable[Card]]) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(map(show_card, hand)) for hand in hands)


def show_state(table: Table) -> State:
    pools = {POOL_OF_CUP.get(cup, cup): chips for cup, chips in table.cups.items()}
    pools["poch"] += sum(player.bid for player in table.players)  # the protocol wants them here
    legal = [f"play {show_card(card)}" for card in table.playable_cards()]
    if table.stage is Stage.BIDDING:
        legal += ["pass", "call"] if table.can_hold() else ["pass"]
    if bids := table.possible_bids():
        legal.append(f"bet {bids[0]}..{bids[-1]}")
    return State(
        phase=PHASES[table.stage],
        turn=table.queue[0].seat if table.queue else None,
        stacks=tuple(player.chips for player in table.players),
        pools=pools,
        hands=show_hands(player.hand for player in table.players),
        legal=tuple(legal),
        winners=(table.richest().seat,) if table.stage is Stage.FINISHED else None,
    )


class ModernAdapter:
    table: Table

    def hello(self) -> Hello:
        can = ("deal", "stacks", "pools", "dealer", "rank", "ahead")
        return Hello("modern-poch-py", "1.0", rules=(MODERN,), players=(*TABLE_SIZES,), can=can)

    def new(self, request: NewRequest) -> State | Unsupported:
        if request.rules not in (None, MODERN) or request.players not in TABLE_SIZES:
            return Unsupported("only the modern game, for 3 to 6")
        chips = request.stacks or [60] * request.players
        self.table = Table(chips, request.dealer or 0, request.seed)
        for pool, amount in (request.pools or {}).items():
            self.table.cups[CUP_OF_POOL.get(pool, pool)] = amount
        return show_state(self.table)

    def deal(self, request: DealRequest) -> Dealt | Refused:
        table = self.table
        if request.hands and request.turned:
            hands, turned = read_hands(request.hands), read_card(request.turned)
        else:
            hands, turned = table.shuffle_and_deal()
        try:
            table.start_round(hands, turned)
        except NotAllowed as error:
            return Refused(str(error), show_state(table))
        return Dealt(table.dealer.seat, show_hands(hands), show_card(turned), show_state(table))

    def move(self, request: MoveRequest) -> State | Refused | Unsupported:
        table, seat = self.table, request.seat
        try:
            match request.move.split():
                case ["pass"]:
                    table.fold(seat)
                case ["call"]:
                    table.hold(seat)
                case ["bet", amount]:
                    table.bid(seat, int(amount))
                case ["play", card]:
                    table.play(seat, read_card(card))
                case _:
                    return Unsupported("the engine has no such move")
        except NotAllowed as error:  # any other exception is a crash, and no refusal (9.5)
            return Refused(str(error), show_state(table))
        return show_state(table)

    def rank(self, request: RankRequest) -> Ranked | Unsupported:
        if request.rules not in (None, MODERN):
            return Unsupported("only the modern game")
        trump = SUITS[request.trump]
        sets = ([best_set(hand, trump) for hand in read_hands(pair)] for pair in request.pairs)
        return Ranked(tuple((first > second) - (first < second) for first, second in sets))


if __name__ == "__main__":
    serve(ModernAdapter())
