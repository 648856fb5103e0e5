"""What two rule sets say differently, in a card player's words and with the rules."""

from collections.abc import Iterator
from typing import NamedTuple

from poch_conformance.misreadings.played_rules import all_readings_in
from poch_conformance.options.combinations import table_sizes
from poch_conformance.options.records import RECORDS
from poch_conformance.protocol.rulesets import settings_of
from poch_conformance.report.option_words import setting_words
from poch_conformance.report.prose import first_sentence
from poch_conformance.report.words import listed, rule_ranges
from poch_conformance.spec.rules import spec_rules
from poch_ref import RuleSet
from poch_ref.options import OPTIONS

_PLAYERS = "1.1"


class Saying(NamedTuple):
    words: str
    rule: str


class Contrast(NamedTuple):
    """`what` is an option, `players` or `house rule`."""

    what: str
    sides: tuple[Saying, ...]


def contrasts(first: RuleSet, second: RuleSet) -> list[Contrast]:
    both = (first, second)
    found = [Contrast("players", tuple(map(_players, both)))]
    for option in OPTIONS:
        # With no number given, the base decides the starting chips.
        if getattr(first, option) != getattr(second, option) or option == "start_chips":
            found.append(
                Contrast(option, (_setting(option, *both), _setting(option, second, first)))
            )
    found += _house_rules(first, second)
    return [each for each in found if each.sides[0] != each.sides[1]]


def _players(rules: RuleSet) -> Saying:
    sizes = sorted(table_sizes(rules))
    is_span = len(sizes) > 2 and sizes[-1] - sizes[0] == len(sizes) - 1
    span = f"{sizes[0]} to {sizes[-1]}" if is_span else listed(sizes, "or")
    return Saying(f"{span} can play", _PLAYERS)


def _setting(option: str, rules: RuleSet, other: RuleSet) -> Saying:
    numbers, settings, value = RECORDS[option].rules, settings_of(rules), getattr(rules, option)
    in_force = [each for each in numbers if spec_rules()[each].applies_to(settings)][:1]
    if option == "start_chips" and not value:
        sentence = first_sentence(spec_rules()[in_force[0]].text)
        return Saying(sentence[0].lower() + sentence[1:].rstrip("."), in_force[0])
    changed = {**settings, option: getattr(other, option)}
    own = [
        n for n, e in spec_rules().items() if e.applies_to(settings) and not e.applies_to(changed)
    ]
    # Where the option's rule holds for both values, the rules of this value alone say more.
    cited = in_force if {*in_force} & {*own} else [*in_force, *own]
    return Saying(setting_words(option, value), rule_ranges(cited or _idle_rules(option, value)))


def _idle_rules(option: str, value: object) -> list[str]:
    """The rules that would be for this value, if the other options gave it any effect."""
    return [
        number
        for number in RECORDS[option].rules
        for group in spec_rules()[number].applies.alternatives
        if all(each.holds({option: value}) for each in group if each.option == option)
    ][:1]


def _house_rules(first: RuleSet, second: RuleSet) -> Iterator[Contrast]:
    declared = all_readings_in(first), all_readings_in(second)
    for reading in dict.fromkeys([*declared[0], *declared[1]]):
        own = f"{reading.id}: {reading.claim.rstrip('.')}"
        said = (own if reading in side else "not declared" for side in declared)
        yield Contrast("house rule", tuple(Saying(words, reading.rule) for words in said))
