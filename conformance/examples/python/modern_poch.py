"""The modern game of Poch for 3 to 6 players. Numbers in comments are rules of the spec."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from random import Random
from typing import NamedTuple

TABLE_SIZES = range(3, 7)
SEVEN, EIGHT, NINE, TEN, JACK, QUEEN, KING, ACE = RANKS = range(7, 15)

# The trumps that one hand must hold to empty each cup of the board (3.1, 3.3, 3.4).
PRIZES = {
    "ace": [ACE],
    "king": [KING],
    "queen": [QUEEN],
    "jack": [JACK],
    "ten": [TEN],
    "wedding": [KING, QUEEN],
    "run": [SEVEN, EIGHT, NINE],
}
CUPS = [*PRIZES, "pot", "middle"]


class Suit(Enum):
    CLUBS = auto()
    DIAMONDS = auto()
    HEARTS = auto()
    SPADES = auto()


class Card(NamedTuple):
    rank: int
    suit: Suit


class Stage(Enum):
    WAITING = auto()
    BIDDING = auto()
    SHEDDING = auto()
    FINISHED = auto()


class NotAllowed(Exception):
    """Raised before anything has changed, so the game can go on (8.3)."""


@dataclass(eq=False)
class Player:
    seat: int
    chips: int
    hand: list[Card] = field(default_factory=list)
    bid: int = 0
    folded: bool = False


def best_set(hand: Sequence[Card], trump: Suit) -> tuple[int, int, bool]:
    """Size, then rank, then the trump card (4.1 to 4.6): the greatest wins."""
    size, rank = max((size, rank) for rank, size in Counter(c.rank for c in hand).items())
    return size, rank, Card(rank, trump) in hand


def insist(condition: bool, reason: str) -> None:
    if not condition:
        raise NotAllowed(reason)


class Table:
    def __init__(self, chips: Sequence[int], dealer: int = 0, seed: int | None = None) -> None:
        self.players = [Player(seat, amount) for seat, amount in enumerate(chips)]
        self.cups = dict.fromkeys(CUPS, 0)
        self.dealer = self.players[dealer]
        self.stage = Stage.WAITING
        self.trump = Suit.CLUBS
        self.queue: list[Player] = []  # who is still due a turn, the player to move first
        self.due: Card | None = None  # in the shedding; None at a lead
        self.random = Random(seed)

    def shuffle_and_deal(self) -> tuple[list[list[Card]], Card]:
        """The hands by seat, and the last card, which is turned (2.9)."""
        pack = [Card(rank, suit) for suit in Suit for rank in RANKS]
        self.random.shuffle(pack)
        turned, order = pack.pop(), self._after(self.dealer)
        return [pack[order.index(player) :: len(order)] for player in self.players], turned

    def start_round(self, hands: Sequence[Sequence[Card]], turned: Card) -> None:
        insist(self.stage is Stage.WAITING, "no deal is due")
        self.trump = turned.suit
        for player, hand in zip(self.players, hands, strict=True):
            player.hand, player.bid, player.folded = list(hand), 0, False
            for cup in CUPS:  # 2.1
                self._put(player, cup, 1)
        for cup, ranks in PRIZES.items():
            for player in self.players:
                if all(Card(rank, self.trump) in player.hand for rank in ranks):
                    self._take(player, cup, self.cups[cup])
        self.stage, self.queue = Stage.BIDDING, self._after(self.dealer)  # 5.1

    def can_hold(self) -> bool:
        return self._may_stake() and self._highest_bid() > 0  # 5.3, 5.23

    def possible_bids(self) -> range:
        if not self._may_stake():
            return range(0)
        return range(self._highest_bid() + 1, self.queue[0].bid + self.queue[0].chips + 1)  # 5.21

    def playable_cards(self) -> list[Card]:
        if self.stage is not Stage.SHEDDING:
            return []
        return [self.due] if self.due else list(self.queue[0].hand)  # 6.17, 6.21

    def fold(self, seat: int) -> None:
        self._on_turn(seat, Stage.BIDDING).folded = True  # 5.5, 5.8
        self._go_on(self.queue[1:])

    def hold(self, seat: int) -> None:
        player = self._on_turn(seat, Stage.BIDDING)
        insist(self.can_hold(), "you cannot hold")
        self._stake(player, min(self._highest_bid(), player.bid + player.chips))
        self._go_on(self.queue[1:])

    def bid(self, seat: int, amount: int) -> None:
        player = self._on_turn(seat, Stage.BIDDING)
        insist(amount in self.possible_bids(), "you cannot bid that")
        self._stake(player, amount)
        others = self._after(player)[:-1]
        self._go_on([p for p in others if not p.folded and (p.chips or not p.bid)])  # 5.14, 5.24

    def play(self, seat: int, card: Card) -> None:
        player = self._on_turn(seat, Stage.SHEDDING)
        insist(card in self.playable_cards(), "you cannot play that card")
        player.hand.remove(card)
        following = Card(card.rank + 1, card.suit)
        holders = [each for each in self.players if following in each.hand]
        self.queue, self.due = (holders, following) if holders else ([player], None)  # 6.18, 6.22
        if not player.hand:
            self._go_out(player)

    def richest(self) -> Player:
        return max(self.players, key=lambda player: player.chips)  # 7.16

    def _on_turn(self, seat: int, stage: Stage) -> Player:
        insist(self.stage is stage and self.queue[0].seat == seat, "not your move")
        return self.queue[0]

    def _after(self, player: Player) -> list[Player]:
        """Everyone, clockwise, ending with this player."""
        return self.players[player.seat + 1 :] + self.players[: player.seat + 1]

    def _put(self, player: Player, cup: str, amount: int) -> None:
        player.chips -= amount
        self.cups[cup] += amount

    def _take(self, player: Player, cup: str, amount: int) -> None:
        self._put(player, cup, -amount)

    def _highest_bid(self) -> int:
        return max(player.bid for player in self.players)

    def _may_stake(self) -> bool:
        if self.stage is not Stage.BIDDING:
            return False
        return self.queue[0].chips > 0 and best_set(self.queue[0].hand, self.trump)[0] > 1  # 5.18

    def _stake(self, player: Player, bid: int) -> None:
        """Bids lie before the players until the showdown."""
        player.chips -= bid - player.bid
        player.bid = bid

    def _go_on(self, queue: list[Player]) -> None:
        self.queue = queue
        if not queue:
            leader = self._showdown() or self._after(self.dealer)[0]  # 6.2, 6.3
            self.stage, self.queue, self.due = Stage.SHEDDING, [leader], None

    def _showdown(self) -> Player | None:
        """Pay the bids layer by layer (5.25). The lowest layer's winner takes the pot (5.27)."""
        rivals, winners = [player for player in self.players if not player.folded], []
        while rivals := [player for player in rivals if player.bid]:
            winners.append(max(rivals, key=lambda player: best_set(player.hand, self.trump)))
            layer = min(player.bid for player in rivals)
            for player in self.players:
                share = min(player.bid, layer)
                player.bid -= share
                winners[-1].chips += share
        if not winners:
            return None
        self._take(winners[0], "pot", self.cups["pot"])
        return winners[0]

    def _go_out(self, winner: Player) -> None:
        self._take(winner, "middle", self.cups["middle"])  # 6.27
        for player in self.players:
            payment = min(len(player.hand), player.chips)  # 6.26, 6.28
            player.chips -= payment
            winner.chips += payment
        self.queue, self.dealer = [], self._after(self.dealer)[0]  # 7.9
        someone_is_broke = any(player.chips < len(CUPS) for player in self.players)  # 7.3
        self.stage = Stage.FINISHED if someone_is_broke else Stage.WAITING
