"""House rules (1.14): which readings of the catalogue may be declared, and which go together."""

from collections.abc import Iterable
from itertools import combinations

from poch_conformance.errors import InputError
from poch_conformance.files import place
from poch_conformance.misreadings.misreading import Misreading, known_misreadings
from poch_conformance.misreadings.pairs import clash
from poch_conformance.misreadings.played_rules import (
    house_rules_in,
    own_readings_in,
    with_house_rules,
)
from poch_conformance.spec.rules import applicable
from poch_conformance.text import did_you_mean, printable
from poch_ref import RuleSet

# Readings of chapters 1 to 7 that are no game, with what they would break.
_OUT_OF_TURN = "it breaks the law 8.5, by taking a move that it has not offered"
NO_GAME = {
    "seats-start-broke": "no round could be dealt",
    "any-seat-may-choose": _OUT_OF_TURN,
    "any-seat-may-bet": _OUT_OF_TURN,
    "any-seat-may-play": _OUT_OF_TURN,
    "count-stops-only-at-31": "it breaks the law 8.7, since a round need never end",
}


def why_no_house_rule(name: str) -> str | None:
    """Why this id cannot be declared, if it cannot."""
    if (reading := known_misreadings().get(name)) is None:
        hint = did_you_mean(name, known_misreadings())
        hint = hint or " `poch explain house rules` lists them."
        hint += " If it is a reading of your own, give its file with --readings."
        return f'no house rule is called "{printable(name, 80)}".{hint}'
    if reading.rule.startswith("8."):
        return f"{name} cannot be a house rule: it breaks the law {reading.rule}."
    if name in NO_GAME:
        return f"{name} cannot be a house rule: {NO_GAME[name]}."
    return None


def applies_under(rules: RuleSet, name: str) -> bool:
    return known_misreadings()[name].rule in applicable(rules)


def is_declarable(name: str) -> bool:
    return why_no_house_rule(name) is None


def declarable() -> list[Misreading]:
    return [each for name, each in known_misreadings().items() if is_declarable(name)]


def first_clash(ids: Iterable[str]) -> tuple[str, str] | None:
    pairs = combinations((known_misreadings()[each] for each in dict.fromkeys(ids)), 2)
    return next(((one.id, other.id) for one, other in pairs if clash(one, other)), None)


def unplayable(rules: RuleSet, error: Exception) -> Exception:
    """What to raise where play under these rules came to a position that they do not cover."""
    if not (ids := house_rules_in(rules)) or isinstance(error, InputError):
        return error
    places = {e.id: f" ({place(str(e.file), e.line)})" for e in own_readings_in(rules)}
    named = ", ".join(each + places.get(each, "") for each in ids)
    return InputError(f"These house rules cannot be played with this rule set: {named}.")


def with_declared(rules: RuleSet, found: Iterable[str]) -> RuleSet:
    """The rule set that says as much as it can of what was `found` to be played.

    One of its own house rules among them was found not to be played. A newcomer displaces those.
    """
    own, found = house_rules_in(rules), list(found)
    ids = [each for each in own if each not in found]
    for new in (each for each in found if each not in own and is_declarable(each)):
        kept = [each for each in ids if each not in own or not first_clash([each, new])]
        ids = ids if first_clash([*kept, new]) else [*kept, new]
    return with_house_rules(rules, [each for each in ids if applies_under(rules, each)])
