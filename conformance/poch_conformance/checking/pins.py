"""Pinned games: what an engine replied where a fault that nothing explains has a part.

No rule says what such an engine should reply. But it should go on replying as it did.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest
from random import Random
from typing import NamedTuple

import attrs
from msgspec.structs import replace

from poch_conformance.checking.known_faults import KnownFault
from poch_conformance.diagnosis.finding import Finding
from poch_conformance.live.session import Session
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.link import GameLost, Link
from poch_conformance.protocol.messages import Exchange
from poch_conformance.protocol.states import differences, same_hands, state_in
from poch_conformance.referee.evidence import Deviation
from poch_conformance.referee.referee import Referee
from poch_conformance.referee.result import Known, Step
from poch_ref import RuleSet

_REQUESTS = 4000  # for the games with a wrong reply, and as many for those without
_LONGEST_GAME = 300


class PinnedGame(NamedTuple):
    """It ends with its first `wrong` reply, if it has one."""

    steps: tuple[Step, ...]
    wrong: Deviation | None

    @property
    def exchanges(self) -> list[Exchange]:
        return [step.exchange for step in self.steps]


@attrs.define
class Repeated:
    """What came of playing pinned games again."""

    same: list[PinnedGame] = attrs.Factory(list)
    changed: list[Deviation] = attrs.Factory(list)  # wrong replies, in the place of others
    spoilt: list[Deviation] = attrs.Factory(list)  # wrong replies, in the place of right ones
    mended: int = 0
    unplayed: int = 0  # the engine dealt, or chose for its own seats, otherwise


def games_in(exchanges: Iterable[Exchange], rules: RuleSet) -> Iterator[PinnedGame]:
    """What follows a wrong reply is left out, but for comparisons of hands: they need no game."""
    referee, steps, is_over = Referee(rules, keeps_passages=False), list[Step](), False
    for exchange in exchanges:
        if isinstance(exchange.request, msg.NewRequest):
            yield from [PinnedGame(tuple(steps), None)] * bool(steps)
            steps, is_over = [], False
        if not is_over or isinstance(exchange.request, msg.RankRequest):
            steps.append(referee.judge(exchange))
            if referee.found:
                yield PinnedGame(tuple(steps), referee.found[0])
                steps, is_over = [], True
    yield from [PinnedGame(tuple(steps), None)] * bool(steps)


def spread(finding: Finding, played: Iterable[Exchange]) -> list[Exchange]:
    """Varied games with the fault, and others in which the rules that it puts in doubt held."""
    if (rules := finding.rules) is None:
        return []
    fault = KnownFault(Known(finding.rule, "", ""), (), replies=finding.deviations)
    in_doubt, wrong, right = fault.unchecked(), list[PinnedGame](), list[PinnedGame]()
    kept = (games_in(each.game, rules) for each in finding.deviations if each.passage)
    for game in {
        id(e.steps[0].exchange): e for e in chain(*kept, games_in(played, rules))
    }.values():
        if game.wrong and game.wrong.passage and fault.excuses(game.wrong):
            wrong.append(game)
            continue
        steps = game.steps[:-1] if game.wrong else game.steps
        if places := [at for at, step in enumerate(steps[:_LONGEST_GAME]) if _met(step) & in_doubt]:
            right.append(PinnedGame(steps[: places[-1] + 1], None))
    return [
        exchange for games in (wrong, right) for e in _varied(games) for exchange in e.exchanges
    ]


def _met(step: Step) -> frozenset[str]:
    if isinstance(step.exchange.reply, msg.Refused) or not step.games:
        return frozenset(step.veto[:1] if step.veto else ())
    return frozenset(event.rule for game in step.games for event in game.events)


def _varied(games: Iterable[PinnedGame]) -> Iterator[PinnedGame]:
    """One of each sort in turn, for as long as the requests last."""
    sorts = defaultdict(list)
    for game in games:
        table = getattr(game.steps[0].exchange.request, "players", 0)
        sorts[table, game.wrong.at_work if game.wrong else _met(game.steps[-1])].append(game)
    left = _REQUESTS
    for game in filter(None, chain(*zip_longest(*sorts.values()))):
        if len(game.steps) <= min(left, _LONGEST_GAME):
            left -= len(game.steps)
            yield game


def repeat(link: Link, games: Iterable[PinnedGame], rules: RuleSet, asked: RuleSet) -> Repeated:
    """The very same requests are sent. If the engine deals otherwise, it is given the cards."""
    session, repeated = Session(link, rules, math.inf, Random(0), asked=asked), Repeated()
    for game in games:
        tries = [each.request for each in game.exchanges], _with_cards(game.exchanges)
        possible = (each for each in tries if all(_may_ask(session, request) for request in each))
        repeated.unplayed += not any(_is_repeated(session, game, e, repeated) for e in possible)
    return repeated


def _may_ask(session: Session, request: msg.Request) -> bool:
    """The adapter may have lost an ability or a table size."""
    if isinstance(request, msg.NewRequest):
        needs = {e for e in ("stacks", "pools", "dealer") if getattr(request, e) is not None}
        return request.players in session.sizes and needs <= session.can
    if isinstance(request, msg.DealRequest):
        return request.hands is None or "deal" in session.can
    return isinstance(request, msg.MoveRequest) or request.__struct_config__.tag in session.can


def _is_repeated(
    session: Session, game: PinnedGame, requests: Sequence[msg.Request], repeated: Repeated
) -> bool:
    is_dealer_due = getattr(requests[0], "dealer", None) is not None
    for request, before in zip(requests, game.exchanges, strict=True):
        try:
            reply = session.ask(replace(request))
        except GameLost:
            return False
        is_misdealt = is_dealer_due and _has_another_dealer(before.reply, reply)
        is_dealer_due |= isinstance(reply, msg.Dealt)
        if not is_misdealt and not _is_the_same_game(before.reply, reply):
            return False
        if not is_misdealt and _is_the_same(before.reply, reply):
            continue
        was_wrong = game.wrong and before is game.steps[-1].exchange
        if found := session.referee.found:
            (repeated.changed if was_wrong else repeated.spoilt).append(found[0])
        elif was_wrong:
            repeated.mended += 1
        return bool(found or was_wrong)
    repeated.same.append(game)
    return True


def _has_another_dealer(before: msg.Reply, now: msg.Reply) -> bool:
    return type(before) is msg.Dealt and type(now) is msg.Dealt and before.dealer != now.dealer


def _is_the_same_game(before: msg.Reply, now: msg.Reply) -> bool:
    """An engine may deal other cards, choose other moves of its own, or decline a set-up."""
    if isinstance(now, msg.Unsupported) and not isinstance(before, msg.Unsupported):
        return False
    if isinstance(before, msg.Dealt) and isinstance(now, msg.Dealt):
        has_the_cards = before.turned == now.turned and same_hands(before.hands, now.hands)
        if not has_the_cards or before.dealer != now.dealer:
            return False
    one, other = state_in(before), state_in(now)
    return not (one and other) or (one.made or ()) == (other.made or ())


def _is_the_same(before: msg.Reply, now: msg.Reply) -> bool:
    if isinstance(before, msg.Ranked):
        return before == now
    one, other = state_in(before), state_in(now)
    return type(before) is type(now) and not (one and other and differences(one, other))


def _with_cards(exchanges: Sequence[Exchange]) -> list[msg.Request]:
    deals = [each.reply for each in exchanges if isinstance(each.reply, msg.Dealt)]
    requests = []
    for request, reply, _ in exchanges:
        if isinstance(request, msg.NewRequest) and deals:
            request = replace(request, dealer=deals[0].dealer)
        elif isinstance(reply, msg.Dealt):
            request = msg.DealRequest(reply.hands, reply.turned)
        requests.append(request)
    return requests
