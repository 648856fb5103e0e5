"""Finds an adopted difference that the replies do not bear out."""

from collections.abc import Sequence

from poch_conformance.diagnosis.adopted import REPLIES_WEIGHED, Adopted
from poch_conformance.diagnosis.differences import Difference, explains
from poch_conformance.diagnosis.explaining import Explainer
from poch_conformance.diagnosis.finding import ROUNDS_TO_PROVE, Finding
from poch_conformance.diagnosis.likelihood import cause_of
from poch_conformance.diagnosis.repairs import exact_decisions, suspects_of
from poch_conformance.referee.evidence import Evidence
from poch_conformance.referee.partings import BrokenLaw, Crash
from poch_conformance.spec.rules import applicable

_RARE = 0.1  # of the rounds
_ROUNDS_OF_A_RECORD = 3  # much may act in a whole round, so fewer can agree by chance
_MOST_PARTS = 2  # of an explanation, where one decision would do instead


def disproved(
    adopted: Adopted, evidence: Evidence, unexplained: Sequence[Finding]
) -> list[Difference]:
    """One that a reply contradicts, or that is only a part of a fault; else a far-fetched few."""
    kept = (each for group in evidence.groups.values() for each in group.kept)
    wrong = [each for each in kept if not each.follows_fault]
    faults = [f for f in unexplained if not isinstance(f.examined[0].parting, BrokenLaw | Crash)]
    deals_alike = Explainer(adopted.asked, evidence).deals_alike
    for each in filter(adopted.can_do_without, reversed(adopted.standing)):
        others = adopted.without(each)
        if (
            any(explains(others, deviation) for deviation in wrong)
            or (deals_alike(others) and not deals_alike(adopted.played))
            or any(_is_part_of(adopted, each, fault) for fault in faults)
        ):
            return [each]
    several = adopted.faults() if len(adopted.standing) > _MOST_PARTS else []
    return next((each for each in several if _is_far_fetched(adopted, each)), [])


def _is_part_of(adopted: Adopted, difference: Difference, fault: Finding) -> bool:
    """Whether the unexplained fault could be behind all that the difference explains."""
    rule, shown = difference.rule(adopted.asked), adopted.shown(difference)
    decision, weighed = cause_of(fault.rule, fault.examined).decision, shown[:REPLIES_WEIGHED]
    if rule == fault.rule or all(decision in exact_decisions(each) for each in weighed):
        return True
    is_brought_in = fault.rule not in applicable(adopted.without(difference))
    if is_brought_in and fault.count > fault.checks[fault.rule]:  # it fails more than it holds
        return True
    if _fails_where_it_acts(adopted, difference, fault):
        return True
    is_borne_out = len(shown) >= ROUNDS_TO_PROVE and adopted.standing[difference].has_foretold
    if is_borne_out and rule[0] != fault.rule[0]:
        return False
    kinds = {each.kind for each in fault.examined}
    return all(
        fault.rule in suspects_of(each) and (each.kind in kinds or exact_decisions(each))
        for each in weighed
    )


def _fails_where_it_acts(adopted: Adopted, difference: Difference, fault: Finding) -> bool:
    """Whether the wrong replies all come where a rare difference changes the play."""
    passages, others = [each.passage for each in fault.examined], adopted.without(difference)
    if fault.examined[0].step is not None and len(passages) < _ROUNDS_OF_A_RECORD:
        return False
    return adopted.standing[difference].share < _RARE and all(
        each and each.reach_under(others) != each.reach_under(adopted.played) for each in passages
    )


def _is_far_fetched(adopted: Adopted, fault: list[Difference]) -> bool:
    shown = adopted.shown(*fault)[:REPLIES_WEIGHED] if len(fault) > _MOST_PARTS else []
    return bool(shown and set.intersection(*map(exact_decisions, shown)))
