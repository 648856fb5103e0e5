"""Choosing the vectors: first those that catch a known fault, then as much variety as fits."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from random import Random

from poch_conformance.diagnosis.differences import Difference, differences_near, go_together
from poch_conformance.diagnosis.watcher import MisreadingWatcher
from poch_conformance.errors import InputError
from poch_conformance.generate.rehearsal import Steps
from poch_conformance.options.combinations import table_sizes
from poch_conformance.vectors.document import document, game_json, rules_of
from poch_conformance.vectors.faults import catching, misranks, sets_up_wrongly
from poch_conformance.vectors.games import HandPair, comparisons, play, scenarios
from poch_ref import RuleSet, compare_hands

MOST_BYTES = 950_000

_SEED = 1441
_BYTES_NOT_WORTH_FILLING = 3000
_GAMES_TRIED = 2000
_GAMES_TRIED_ON_OPTIONS = 400
_GAMES_TRIED_AT_HOME = 12_000  # on a misreading that is known to show under these very rules
_PAIRS_TRIED = 1500
_PAIRS_KEPT = 250


def make_vectors(rules: RuleSet, players: Iterable[int] = ()) -> str:
    """The text of one rule set's file, for these tables or else for all."""
    allowed = table_sizes(rules)
    sizes = sorted(set(players)) or allowed
    if not allowed:
        raise InputError("Under this rule set every seat is broke from the start (1.12).")
    if strange := [size for size in sizes if size not in allowed]:
        seated = ", ".join(map(str, allowed))
        raise InputError(f"This rule set seats {seated} players, not {strange[0]}.")
    near = [each for each in differences_near(rules) if go_together(each.applied_to(rules))]
    faults = [
        each
        for each in near
        if not any(sets_up_wrongly(each.applied_to(rules), rules, n) for n in sizes)
    ]
    pairs = _comparisons(rules, sizes, faults)
    needed, spare = _games(rules, sizes, faults)
    room = MOST_BYTES - len(document(rules, sizes, pairs, []))
    games: dict[str, None] = {}
    for steps in chain(sorted(needed, key=len), _most_varied_first(spare)):
        if room < _BYTES_NOT_WORTH_FILLING:
            break
        if len(text := game_json(steps)) + 2 <= room and text not in games:
            games[text] = None
            room -= len(text) + 2
    return document(rules, sizes, pairs, list(games))


def _comparisons(rules: RuleSet, sizes: list[int], faults: list[Difference]) -> list[HandPair]:
    watcher, kept = MisreadingWatcher(rules, faults), []
    for tried, pair in enumerate(islice(comparisons(rules, sizes, Random(_SEED)), _PAIRS_TRIED)):
        watcher.logic.compare_hands(rules, *pair)
        suspects = [each for each in watcher.suspects() if each.misreading or tried < _PAIRS_KEPT]
        caught = [fault for fault in suspects if misranks(fault.applied_to(rules), rules, pair)]
        for fault in caught:
            watcher.drop(fault)
        if caught or tried < _PAIRS_KEPT:
            kept.append(pair)
    return kept


def _games(
    rules: RuleSet, sizes: list[int], faults: list[Difference]
) -> tuple[list[Steps], list[Steps]]:
    """Games that between them catch each fault that showed, and the games that were tried."""
    watcher, needed, spare = MisreadingWatcher(rules, faults), list[Steps](), []
    for tried, scenario in enumerate(scenarios(rules, sizes, Random(_SEED))):
        for fault in [each for each in watcher.pending if tried >= _patience(each, rules)]:
            watcher.drop(fault)
        if not watcher.pending and tried >= _GAMES_TRIED_ON_OPTIONS:
            break
        steps = play(watcher.logic, rules, scenario)
        found = {
            each: game
            for each in watcher.suspects()
            if (game := catching(each.applied_to(rules), steps))
        }
        for fault in found:
            watcher.drop(fault)
        needed += _without_starts(found.values())
        if tried < _GAMES_TRIED:
            spare.append(steps)
    return needed, spare


def _patience(fault: Difference, rules: RuleSet) -> int:
    if fault.misreading is None or fault.misreading.replaces is compare_hands:
        return _GAMES_TRIED_ON_OPTIONS
    return _GAMES_TRIED_AT_HOME if fault.misreading.rules == rules else _GAMES_TRIED


def _without_starts(games: Iterable[Steps]) -> list[Steps]:
    """Leave out each game that is the start of another. A final shuffle makes it no mere start."""
    kept: list[Steps] = []
    for game in sorted(games, key=len, reverse=True):
        longer = kept if game[-1].game.phase != "deal" else [g for g in kept if len(g) == len(game)]
        if not any(other[: len(game)] == game for other in longer):
            kept.append(game)
    return kept


def _most_varied_first(games: list[Steps]) -> Iterator[Steps]:
    """First the games in which rules come together as in no earlier one."""
    seen: set[tuple[str, ...]] = set()
    others = []
    for steps in games:
        if fresh := {tuple(rules_of(steps, at)) for at in range(len(steps))} - seen:
            seen |= fresh
            yield steps
        else:
            others.append(steps)
    yield from others
