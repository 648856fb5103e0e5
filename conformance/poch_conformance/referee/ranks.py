"""Judges the reply to `rank`."""

from collections.abc import Iterable, Iterator

from poch_conformance.misreadings.played_rules import logic_of
from poch_conformance.properties import ranking
from poch_conformance.properties.built_in import HAND_RANKING_ORDER
from poch_conformance.protocol.messages import Exchange, Ranked, RankRequest
from poch_conformance.referee.coverage import ranking_rules
from poch_conformance.referee.evidence import Deviation, Evidence
from poch_conformance.referee.partings import BrokenLaw, Parting, WrongOrder
from poch_conformance.referee.passages import Passage
from poch_conformance.referee.result import Step
from poch_ref import RuleSet

_ENOUGH_FOR_A_PATTERN = 12


def judge_ranks(
    rules: RuleSet | None, exchange: Exchange, evidence: Evidence
) -> Iterator[Deviation]:
    """Each deviation holds only the pairs that show it."""
    request, reply, _ = exchange
    assert isinstance(request, RankRequest) and isinstance(reply, Ranked)
    related = list(ranking.related(request.pairs))
    evidence.checks[HAND_RANKING_ORDER] += bool(related)
    for rule, holds, places in related:
        if not holds(*(reply.order[place] for place in places)):
            texts = ranking.BREACHES[holds], "answers that agree", "answers that contradict"
            yield _deviation(BrokenLaw(rule, *texts), rules, _part(exchange, places))
    evidence.checks.update(_laws_met(request))
    if rules is None:
        return
    evidence.games += 1
    agreed, met = [], []
    compare = logic_of(rules).compare_hands
    due = [compare(rules, request.trump, *pair) if all(pair) else 0 for pair in request.pairs]
    unequal = [place for place, order in enumerate(due) if order][:_ENOUGH_FOR_A_PATTERN]
    if len(unequal) == _ENOUGH_FOR_A_PATTERN and due == [-n for n in reply.order]:
        pair, order = request.pairs[unequal[0]], due[unequal[0]]
        wrong = WrongOrder(rules, request.trump, pair, order, -order, all_are_reversed=True)
        yield _deviation(wrong, rules, _part(exchange, unequal))
        return
    for place, (pair, got) in enumerate(zip(request.pairs, reply.order, strict=True)):
        if all(pair) and got != due[place]:
            wrong = WrongOrder(rules, request.trump, pair, due[place], got)
            yield _deviation(wrong, rules, _part(exchange, [place]))
        elif all(pair):
            agreed.append(place)
            met += ranking_rules(rules, request.trump, *pair)
    evidence.checks.update(met)
    evidence.agree(Passage(rules, (), (_part(exchange, agreed),)), met)


def _laws_met(request: RankRequest) -> Iterator[str]:
    """8.8 is tested by a pair that comes both ways round, 8.9 by one in two orders of cards."""
    written = set(request.pairs)
    yield from ("8.8" for pair in request.pairs if pair[::-1] in written)
    yield from ["8.9"] * (len(written) - len({tuple(map(frozenset, pair)) for pair in written}))


def _part(exchange: Exchange, places: Iterable[int]) -> Exchange:
    request, reply, line = exchange
    assert isinstance(request, RankRequest) and isinstance(reply, Ranked)
    places = list(places)
    pairs = tuple(request.pairs[place] for place in places)
    order = tuple(reply.order[place] for place in places)
    return Exchange(RankRequest(request.trump, pairs, request.rules), Ranked(order), line)


def _deviation(parting: Parting, rules: RuleSet | None, exchange: Exchange) -> Deviation:
    passage = Passage(rules, (), (exchange,)) if rules else None
    return Deviation(parting, rules, (exchange,), (Step(exchange),), passage=passage)
