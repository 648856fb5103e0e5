"""Engines that differ from their base in several ways at once, and what a check makes of them."""

from random import Random
from unittest import mock

import attrs

from poch_conformance import check
from poch_conformance.diagnosis import explaining
from poch_conformance.diagnosis.differences import Difference, applied, differences_of, go_together
from poch_conformance.diagnosis.explaining import can_replace
from poch_conformance.diagnosis.splitting import splitting_games
from poch_conformance.diagnosis.watcher import misreadings_of
from poch_conformance.identify.effects import effect
from poch_conformance.misreadings.played_rules import with_misreadings
from poch_conformance.options.combinations import mended, table_sizes
from poch_conformance.options.records import RECORDS, values_of
from poch_conformance.protocol.rulesets import changed_options
from poch_conformance.spec.rules import applicable
from poch_ref.options import BASES, OPTIONS
from support.engines import BARE
from support.faults import Faulty


@attrs.frozen
class Mixture:
    """`unnamed` are differences that the report lacks; `passed`, broken rules that it passes.

    `unforeseen` are rules that the closest rule set fails, although it did not say that it would.
    """

    differences: list[str]
    unnamed: list[str]
    passed: list[str]
    unforeseen: list[str]


def uncatalogued(names):
    """Within this context, the suite cannot offer these misreadings as explanations."""
    near = explaining.differences_near

    def fewer(*arguments):
        return (each for each in near(*arguments) if each.name not in names)

    return mock.patch.object(explaining, "differences_near", fewer)


def draw(seed, strangers=0):
    """A base, the rule set that is played instead, up to two misreadings, and so many more."""
    chance = Random(f"mixture {seed}")
    base = chance.choice(list(BASES.values()))
    names = chance.sample(list(OPTIONS), chance.randint(1, 5))
    others = {name: [v for v in values_of(name) if v != getattr(base, name)] for name in names}
    plays = mended(base.base, {name: chance.choice(values) for name, values in others.items()})
    playable = [each for each in misreadings_of(plays) if each.rule[0] not in "89"]
    known = chance.sample(playable, chance.randint(0, 2))
    others = [each for each in playable if each.rule not in {e.rule for e in known}]
    return base, plays, known, chance.sample(others, strangers)


def _differs(name, plays, other, sizes):
    """Whether the option's value in `other` would make another game of `plays`."""
    changed = attrs.evolve(plays, **{name: getattr(other, name)})
    valid = go_together(changed) and set(sizes) <= set(table_sizes(changed))
    return not valid or effect(name, plays, sizes) != effect(name, changed, sizes)


def _has_effect(name, base, real, sizes):
    """Another difference may hide it: no number of rounds matters if the first ends the game."""
    rest = applied((each for each in differences_of(base, real) if each.name != name), base)
    return not can_replace(base, rest) or any(splitting_games(real, [rest], sizes))


def _broken_by(base, name, value):
    """The rules of the base that state this option's value, or that fall away with it."""
    difference = Difference(name, value)
    replaced = applicable(base) - applicable(difference.applied_to(base))
    return {difference.rule(base), *replaced} & {*RECORDS[name].own_rules}


def try_mixture(seed, requests, bare=False, strangers=0, again=0):
    """`strangers` are uncatalogued faults. `again` requests check the closest rule set."""
    base, plays, misreadings, hidden = draw(seed, strangers)
    sizes = tuple(size for size in table_sizes(plays) if size in table_sizes(base))
    habits = BARE if bare else {}
    engine = Faulty(base, [*misreadings, *hidden], plays=plays, players=sizes, **habits)
    with uncatalogued([each.id for each in hidden]):
        result = check(engine, seed=seed, requests=requests)
        closest = result.closest[0].rules if result.closest else base
        failures = (
            check(engine, closest, seed=seed + 1000, requests=again).failures if again else ()
        )
    foreseen = result.closest[0].unexplained if result.closest else ()
    unforeseen = [each.rule for each in failures if each.rule not in foreseen]
    options = [name for name in changed_options(plays) if _differs(name, plays, base, sizes)]
    marks = {mark for each in result.failures for fault in each.faults for mark in fault.marks}
    unnamed = [name for name in options if _differs(name, plays, closest, sizes)]
    unnamed += [each.id for each in misreadings if each.id not in marks]
    real = with_misreadings(plays, [*misreadings, *hidden])
    idle = [name for name in unnamed if not _has_effect(name, base, real, sizes)]
    unnamed = [name for name in unnamed if name not in idle]
    broken = {each.rule for each in misreadings if each.id not in idle}.union(
        *(_broken_by(base, name, getattr(plays, name)) for name in options if name not in idle)
    )
    passed = sorted(rule for rule in broken if result.rules[rule].status == "pass")
    lines = [f"{name} = {getattr(plays, name)}" for name in options]
    lines += [each.id for each in misreadings] + [f"({each.id})" for each in hidden]
    return Mixture(lines, unnamed, passed, unforeseen)
