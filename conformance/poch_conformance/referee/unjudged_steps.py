"""Steps without a reply that can be followed: which rules govern them, and what can be saved."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from poch_conformance.misreadings.played_rules import logic_of
from poch_conformance.misreadings.rewire import UNPLAYABLE
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.messages import Exchange, State
from poch_conformance.referee.coverage import rules_met
from poch_conformance.referee.follow import follow
from poch_conformance.referee.setups import reseated
from poch_conformance.spec.rules import rule_list
from poch_ref import Game


def governing_rules(points: tuple[Game, ...], request: msg.Request) -> Iterator[str]:
    """The rules that say what should come of this request."""
    if isinstance(request, msg.RankRequest):
        yield from rule_list("1.5 4.1-4.8 8.8 8.9 9.9")
    elif isinstance(request, msg.ViewRequest):
        yield from ("2.13", "9.14")
    elif isinstance(request, msg.NewRequest):
        yield from ("1.7", "1.8", "1.9", "1.13", "9.7")
    elif isinstance(request, msg.DealRequest | msg.MoveRequest):
        for game in points:
            logic = logic_of(game.table.rules)
            with suppress(*UNPLAYABLE):
                if veto := logic.veto(game, request):
                    yield veto
                elif (after := logic.after(game, request)) is not game:
                    yield from rules_met(game, after)
                if not veto and game.phase == "deal":
                    yield from rule_list("1.2-1.4 1.6 2.1-2.11 2.14 3.1-3.14")


def salvaged(points: tuple[Game, ...], exchange: Exchange, broken: msg.Broken) -> Exchange:
    """The reply without its unknown pool, whose chips go to whichever pool makes it right."""
    reply = broken.salvaged
    assert reply is not None
    if not broken.stray_chips:
        return exchange._replace(reply=reply)

    def with_chips_in(pool: str) -> Exchange:
        state = reply if isinstance(reply, State) else reply.state
        pools = {**state.pools, pool: state.pools.get(pool, 0) + broken.stray_chips}
        state = replace(state, pools=pools)
        whole = state if isinstance(reply, State) else replace(reply, state=state)
        return exchange._replace(reply=whole)

    if not points or isinstance(exchange.request, msg.NewRequest):
        return exchange
    board, logic = points[0].table.board, logic_of(points[0].table.rules)
    if isinstance(reply, msg.Dealt) and points[0].round.number == 1:
        points = (reseated(points[0], reply.dealer, points[0].round.seats),)
    pools = (board.stake_pool, *board.ante_pools, "house")
    if isinstance(reply, msg.Refused):  # nothing moved
        lacking = (p for p in pools if reply.state.pools.get(p, 0) < points[0].pools.get(p, 0))
        return with_chips_in(next(lacking, board.stake_pool))
    tries = list(map(with_chips_in, pools))
    return next((each for each in tries if not follow(logic, points, each).parting), tries[0])
