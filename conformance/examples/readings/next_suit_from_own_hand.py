"""One family rule that changes two decisions, and so takes two readings. Declare them both."""

from collections.abc import Callable

from poch_conformance.readings import Game, Moved, NameSuit, history, reading


@reading("6.10", replaces="suits.open_suits")
def name_a_suit_of_your_own(ref: Callable[..., list[str]], game: Game) -> list[str]:
    """A seat may name only a suit of which it holds a card."""
    assert game.turn is not None
    return sorted({card[1] for card in game.hands[game.turn]})


@reading("6.11", replaces="suits.next_in_suit")
def open_it_from_your_own_hand(
    ref: Callable[..., str | int], game: Game, seat: int, order: str, suit: str
) -> str | int:
    """The seat that names a suit plays its own first card of it; then the suit goes as usual."""
    last = [each.move for each in history(game) if isinstance(each, Moved)][-1]
    if isinstance(last, NameSuit):
        return next(rank + suit for rank in order if rank + suit in game.hands[seat])
    return ref(game, seat, order, suit)
