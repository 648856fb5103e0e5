"""The steps of a smoke test for the optional abilities, the most useful first."""

from collections.abc import Callable
from itertools import chain
from typing import NamedTuple

from poch_conformance.misreadings.played_rules import make_table
from poch_conformance.properties.ranking import swapping_reverses_the_answer
from poch_conformance.protocol.codec import name_request
from poch_conformance.protocol.link import GameLost
from poch_conformance.protocol.messages import (
    Broken,
    DealRequest,
    Dealt,
    MoveRequest,
    NewRequest,
    Ranked,
    RankRequest,
    Request,
    State,
    Unsupported,
    ViewRequest,
)
from poch_conformance.protocol.states import same_hands
from poch_conformance.starter.session import Miswired, NotTried, SmokeSession, declined
from poch_conformance.starter.wiring import play_round
from poch_ref import RuleSet
from poch_ref.state import ante_cost

_NEXT_SUIT = str.maketrans("cdhs", "dhsc")
_NO_ARRAY = (
    "A JSON array of requests was posted, and no array of as many replies came back in time. Answer"
    " each request in turn, or take `ahead` out of `can`."
)


class Ability(NamedTuple):
    """How to try an ability, and what to tell an author whose adapter lacks it."""

    step: Callable[[SmokeSession], str]  # gives what it saw
    advice: str


def _deal(session: SmokeSession) -> str:
    """Supply the engine's own first deal again, with its suits changed."""
    first, seats, shift = session.first_deal, session.players, 0
    if "dealer" in session.link.hello.can:
        session.new(dealer=first.dealer)
    else:  # only a second round's dealer is known beforehand
        session.new()
        shift = session.deal().dealer + 1 - first.dealer
        play_round(session)
        rules = session.rules or RuleSet.of("boxed", broke="sits-out")  # at worst
        ante = ante_cost(make_table(rules, seats if session.rules else 2))
        sits_out = rules.broke == "sits-out" and min(session.state.stacks) < ante
        if session.state.phase != "deal" or sits_out:
            raise NotTried("without `dealer` it takes a second round of all seats")
    hands = tuple(
        tuple(card.translate(_NEXT_SUIT) for card in first.hands[(seat - shift) % seats])
        for seat in range(seats)
    )
    reply = session.ask(request := DealRequest(hands, first.turned.translate(_NEXT_SUIT)))
    if isinstance(reply, Unsupported):
        raise NotTried(declined(request, reply))
    if not isinstance(reply, Dealt):
        raise Miswired(
            "9.8", "A supplied deal was refused, though this dealer could have dealt it."
        )
    if reply.turned != request.turned or not same_hands(reply.hands, hands):
        raise Miswired("9.8", "The `hands` and `turned` of the reply are not those of the request.")
    return "supplied cards are dealt"


def _dealer(session: SmokeSession) -> str:
    for seat in (session.players - 1, 0):
        session.new(dealer=seat)
        if (dealer := session.deal().dealer) != seat:
            raise Miswired("9.7", f"`new` named seat {seat} as `dealer`, but seat {dealer} dealt.")
    return "the supplied seat deals first"


def _stacks(session: SmokeSession) -> str:
    least = 21 * (session.rules.ante_chips if session.rules else 1)
    stacks = tuple(range(least, least + session.players))
    if (shown := session.new(stacks=stacks).stacks) != stacks:
        raise Miswired("9.7", f"`new` supplied the stacks {list(stacks)}, but shows {list(shown)}.")
    return "supplied stacks are set up"


def _pools(session: SmokeSession) -> str:
    pools = {"king": 4, "marriage": 7}  # every board has these two
    if (shown := session.new(pools=pools).pools) != pools:
        raise Miswired("9.7", f"`new` supplied the pools {pools}, but shows {shown}.")
    return "supplied pools are set up"


def _rank(session: SmokeSession) -> str:
    """Compare two hands that could meet under any rule set: dealt sizes, each with a pair."""
    dealt, kings, queens = session.first_deal, ("Kc", "Kd"), ("Qc", "Qd")
    rest = [card for hand in dealt.hands for card in hand if card not in kings + queens]
    size, other_size = (len(hand) - 2 for hand in dealt.hands[:2])
    one, other = (*kings, *rest[:size]), (*queens, *rest[size : size + other_size])
    request = RankRequest("h", ((one, other), (other, one)), session.rules_json)
    reply = session.ask(request)
    if isinstance(reply, Unsupported):
        raise NotTried(declined(request, reply))
    assert isinstance(reply, Ranked)
    if not swapping_reverses_the_answer(*reply.order):
        order = list(reply.order)
        raise Miswired("8.8", f"Two hands, compared both ways round, have the `order` {order}.")
    return "pairs of hands are compared"


def _view(session: SmokeSession) -> str:
    session.new()
    session.deal()
    reply = session.ask(request := ViewRequest(session.state.turn or 0))
    if isinstance(reply, Unsupported):
        raise NotTried(declined(request, reply))
    return "a seat's view is given"


def _ahead(session: SmokeSession) -> str:
    """Two games at once. The first has requests that are out of place, as after a surprise."""
    link, rules = session.link, session.rules_json
    games: list[list[Request]] = [
        [NewRequest(session.players, rules, seed), DealRequest()] for seed in (1, 2)
    ]
    strays = (MoveRequest(0, move) for move in ("play Kc", "call", "suit h", "bet 1", "pass"))
    requests: list[Request] = [*games[0], *strays, DealRequest(), *games[1]]
    for request in requests:
        link.send(request)
    for request in requests:
        try:
            reply = link.receive(request)
        except GameLost:
            if link.takes_ahead:
                raise
            raise Miswired("9.17", _NO_ARRAY) from None
        if isinstance(reply, Broken) and reply.rule in ("9.1", "9.2"):
            raise Miswired("9.17", f"With several requests on their way: {reply.message}")
        if any(request is each for each in chain(*games)) and not isinstance(reply, State | Dealt):
            wrong = f"{name_request(request)} fails when it is sent ahead."
            raise Miswired("9.17", f"{wrong} Finish each request before you begin the next.")
    return "requests that are sent ahead are answered in order"


ABILITIES = {
    "deal": Ability(
        _deal,
        "take `hands` and `turned` in a `deal` request (`poch explain 9.8`). The suite can then"
        " build rare deals instead of waiting for them",
    ),
    "dealer": Ability(
        _dealer,
        "take `dealer` in a `new` request (`poch explain 9.7`). The suite can then supply the"
        " first deal too, so that a failing game is one round long",
    ),
    "stacks": Ability(
        _stacks,
        "take `stacks` in a `new` request (`poch explain 9.7`). The suite can then reach short"
        " stacks and the end of a game at once",
    ),
    "pools": Ability(
        _pools,
        "take `pools` in a `new` request (`poch explain 9.7`). The suite can then start from"
        " chips that earlier rounds left",
    ),
    "rank": Ability(
        _rank,
        "answer `rank` (`poch explain 9.9`). The suite can then compare many hands without"
        " playing a round for each",
    ),
    "view": Ability(
        _view,
        "answer `view` (`poch explain 9.14`), if your players sit at different screens. The suite"
        " can then check that none is sent another's cards",
    ),
    "ahead": Ability(
        _ahead,
        "answer requests in order, even if more are waiting; over HTTP, answer an array of"
        " requests with an array (`poch explain 9.17`). A check then takes less time",
    ),
}
