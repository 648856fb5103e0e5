"""A rule set as it is really played: with house rules and misreadings besides its options.

The functions at the end stand in for the reference's, and go by all of these.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import attrs

from poch_conformance.misreadings.misreading import Misreading, known_misreadings, logic_with
from poch_conformance.misreadings.rewire import REFERENCE, Logic
from poch_ref import Bets, Game, Move, RuleSet
from poch_ref.options import OPTIONS
from poch_ref.state import Table

_LOGICS_KEPT = 600  # more than the catalogue has; an inquiry tries pairs too


@attrs.frozen(kw_only=True, cache_hash=True)
class PlayedRules(RuleSet):
    """A game carries its rule set, so whoever holds the game can tell how it is played.

    `house_rules` were declared, and `misread` were found. An id in both is a house rule that the
    engine turned out not to play. `own` has the user's readings among them, since an id of theirs
    may mean something else in another run.
    """

    house_rules: tuple[str, ...] = ()
    misread: tuple[str, ...] = ()
    own: tuple[Misreading, ...] = attrs.field(default=(), repr=False)


def house_rules_in(rules: RuleSet) -> tuple[str, ...]:
    return rules.house_rules if isinstance(rules, PlayedRules) else ()


def own_readings_in(rules: RuleSet) -> tuple[Misreading, ...]:
    return rules.own if isinstance(rules, PlayedRules) else ()


def _readings(rules: RuleSet, ids: Iterable[str]) -> list[Misreading]:
    own = {each.id: each for each in own_readings_in(rules)}
    return [own.get(each) or known_misreadings()[each] for each in ids]


def misreadings_in(rules: RuleSet) -> list[Misreading]:
    return _readings(rules, rules.misread) if isinstance(rules, PlayedRules) else []


def all_readings_in(rules: RuleSet) -> list[Misreading]:
    """All that is played unlike the reference, in the order in which it is stacked."""
    declared = _readings(rules, house_rules_in(rules))
    declared.sort(key=lambda each: each.builds_on_the_reference)
    both = declared + misreadings_in(rules)
    return [each for each in both if both.count(each) == 1]


def with_misreadings(rules: RuleSet, misreadings: Iterable[Misreading]) -> RuleSet:
    """The same options and house rules, with exactly these misreadings."""
    return _with(rules, house_rules_in(rules), tuple(each.id for each in misreadings))


def with_house_rules(rules: RuleSet, ids: Iterable[str]) -> RuleSet:
    """The same options, with exactly these house rules and no misreading."""
    wanted = set(ids)
    return _with(rules, tuple(e for e in known_misreadings() if e in wanted) if wanted else (), ())


def _with(rules: RuleSet, house_rules: tuple[str, ...], misread: tuple[str, ...]) -> RuleSet:
    settings = {name: getattr(rules, name) for name in ("base", *OPTIONS)}
    if house_rules or misread:
        own = {e: None for e in _readings(rules, (*house_rules, *misread)) if e.file}
        return PlayedRules(**settings, house_rules=house_rules, misread=misread, own=tuple(own))
    return RuleSet(**settings)


def differences_between(asked: RuleSet, played: RuleSet) -> list[str]:
    """The names of the options that differ, then the ids of the misreadings."""
    options = [name for name in OPTIONS if getattr(asked, name) != getattr(played, name)]
    return [*options, *(each.id for each in misreadings_in(played))]


def without_differences(asked: RuleSet, played: RuleSet, names: Sequence[str]) -> RuleSet:
    rules = attrs.evolve(played, **{n: getattr(asked, n) for n in names if n in OPTIONS})
    return with_misreadings(
        rules, [each for each in misreadings_in(played) if each.id not in names]
    )


def logic_of(rules: RuleSet) -> Logic:
    return _logic_of(rules) if type(rules) is PlayedRules else REFERENCE


@lru_cache(_LOGICS_KEPT)
def _logic_of(rules: RuleSet) -> Logic:
    return _logic_for(tuple(all_readings_in(rules)))


@lru_cache(_LOGICS_KEPT)
def _logic_for(misreadings: tuple[Misreading, ...]) -> Logic:
    return logic_with(misreadings) if misreadings else REFERENCE


def new_game(rules: RuleSet, players: int, **given: Any) -> Game:
    return logic_of(rules).new_game(rules, players, **given)


def make_table(rules: RuleSet, players: int) -> Table:
    return logic_of(rules).make_table(rules, players)


def legal_moves(game: Game) -> Sequence[Move | Bets]:
    return logic_of(game.table.rules).legal_moves(game)


def is_broke(game: Game, seat: int) -> bool:
    return logic_of(game.table.rules).is_broke(game, seat)
