"""Marks a fault of the deal itself on a drawn table. No state shows a dealer or a deal's shape."""

import attrs

from poch_conformance.protocol.messages import Dealt
from poch_conformance.referee.partings import BrokenLaw, WrongCards, WrongDealer
from poch_conformance.referee.result import Failure
from poch_conformance.report.drawing import Mark, Scene


def with_dealers(scene: Scene, failure: Failure) -> Scene:
    """The seat that dealt and the one that should have, if that is the fault."""
    if not isinstance(parting := failure.parting, WrongDealer):
        return scene
    return attrs.evolve(scene, dealer=parting.got, due_dealer=parting.game.round.dealer)


def with_misdeal(scene: Scene, failure: Failure, dealt: Dealt) -> Scene | None:
    """The cards as dealt, with what is wrong marked; None if the fault comes after them."""
    parting, cards = failure.parting, [card for hand in dealt.hands for card in hand]
    if isinstance(parting, WrongDealer):
        return with_dealers(scene, failure)
    if isinstance(parting, WrongCards) and parting.fault.sizes:
        return attrs.evolve(scene, due_sizes=parting.fault.sizes)
    wrong = parting.fault.cards if isinstance(parting, WrongCards) else frozenset()
    if isinstance(parting, BrokenLaw) and parting.rule == "8.2":
        wrong = frozenset(card for card in cards if cards.count(card) > 1)
    marks: dict[str, Mark] = dict.fromkeys(wrong, "got")
    return attrs.evolve(scene, marked=marks) if wrong else None
