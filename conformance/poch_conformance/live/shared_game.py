"""Finds out whether two links lead to one and the same game, as on a server with one table."""

from poch_conformance.errors import InputError
from poch_conformance.live.session import as_claimed
from poch_conformance.options.combinations import table_sizes
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.link import Link, LinkDown
from poch_conformance.protocol.states import differences, state_in
from poch_ref import RuleSet


def share_a_game(one: Link, other: Link, rules: RuleSet | None) -> bool | None:
    """Deal on one link, send `new` on the other, and see whether the first game is still there.

    None if the replies do not tell.
    """
    named = as_claimed(one.hello, rules) if rules else None
    allowed = table_sizes(rules) if rules else range(2, 11)
    sizes = sorted({*allowed} & {*one.hello.players} & {*other.hello.players})
    try:
        players = _set_up(one, sizes, named)
        if not players or not isinstance(dealt := one.ask(msg.DealRequest()), msg.Dealt):
            return None
        # At a table of another size, even a round that computer players finish at once tells.
        seated = _set_up(other, sorted(sizes, key=lambda size: size == players), named)
        if not seated:
            return None
        is_due = dealt.state.phase == "deal"
        reply = one.ask(msg.MoveRequest(0, "pass") if is_due else msg.DealRequest())
        if is_due and isinstance(reply, msg.Unsupported) and seated != players:
            return not isinstance(one.ask(msg.DealRequest()), msg.Dealt)
    except (LinkDown, InputError):
        return None
    if isinstance(reply, msg.Refused):
        return bool(differences(dealt.state, reply.state))
    if isinstance(reply, msg.Unsupported):
        return None if is_due else False
    if isinstance(reply, msg.Broken):  # the form of a reply for the other table is wrong here
        return True if reply.rule == "9.4" and seated != players else None
    return True if seated == players and state_in(reply) else None


def _set_up(link: Link, sizes: list[int], rules: msg.RulesJson | None) -> int | None:
    """The first of these tables that the engine seats."""
    replies = ((size, link.ask(msg.NewRequest(size, rules, seed=size))) for size in sizes)
    return next((size for size, reply in replies if isinstance(reply, msg.State)), None)
