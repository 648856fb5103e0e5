"""Playing several saved games again, each on an adapter that has just been started."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

import attrs

from poch_conformance.checking.replay import NOT_REPRODUCED, SAVED, replay
from poch_conformance.checking.saved import PINS_ENDING
from poch_conformance.errors import InputError
from poch_conformance.files import place
from poch_conformance.properties.own_laws import NO_LAWS, OwnLaws
from poch_conformance.protocol.account import Account, UnusableFile
from poch_conformance.protocol.link import Connect, is_bad_status
from poch_conformance.records.read import start_of
from poch_conformance.referee.result import Result, RuleResult, Status
from poch_conformance.referee.verdict import (
    INTERRUPTED,
    decided,
    one_for_each_rule,
    unjudged,
    with_unjudged,
    without_unjudged,
)
from poch_conformance.report.words import count, listed
from poch_ref import RuleSet

_OF_GAMES = {".jsonl", ".ndjson"}
_OF_DATA = {".json", ".toml"}
_OF_TEXT = {".txt", ".log"}
_KEY_OF_A_GAME = re.compile(rb"""(?i)(?<![\w-])(?:op|steps|players|turned)["']?\s*[=:]""")
_REPORT_OR_BASELINE = re.compile(rb'(?:\s|#.*)*+(?:\{\s*"format"\s*:|format\s*=)')
_TELLING: tuple[Status, ...] = ("fail", "pass", "not-reached", "not-applicable")


def saved_games(paths: Iterable[str]) -> list[str]:
    """Each file, and the transcripts and records in and below each folder."""
    games: list[str] = []
    for path in paths:
        if Path(path).is_dir():
            if not (found := sorted(map(str, _games_below(Path(path), set())))):
                raise InputError(f"{place(path)}: the folder holds no saved game or record.")
            games += found
        elif path == "-" or os.path.lexists(path):
            games.append(path)
        else:
            raise InputError(f"{place(path)}: there is no such file or folder.")
    return list(dict.fromkeys(games))


def _games_below(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Links are followed. What cannot be looked into is given too, so that it gets named."""
    seen.add(folder.resolve())
    try:
        entries = list(folder.iterdir())
    except OSError:
        yield folder
        return
    for entry in entries:
        if not entry.is_dir():
            yield from filter(_may_hold_games, [entry])
        elif entry.resolve() not in seen:
            yield from _games_below(entry, seen)


def _may_hold_games(file: Path) -> bool:
    """A folder of games may also have a rule-set file, a baseline, a report or a README in it."""
    if file.name.endswith(PINS_ENDING):  # they go with a baseline's entry, not by themselves
        return False
    endings = set(map(str.lower, file.suffixes)) - {".gz"}
    if endings & _OF_GAMES or not file.is_file():
        return bool(endings & (_OF_GAMES | _OF_DATA))
    try:
        start = start_of(file).strip()
    except InputError:
        return True
    if not start or _REPORT_OR_BASELINE.match(start):
        return not start and bool(endings & _OF_DATA)
    may_be = not endings or bool(endings & (_OF_DATA | _OF_TEXT)) or start.startswith((b"{", b"["))
    return may_be and bool(_KEY_OF_A_GAME.search(start))


def replay_all(
    connect: Connect, games: Sequence[str], rules: RuleSet | None = None, laws: OwnLaws = NO_LAWS
) -> Result:
    """It fails if any game fails, and passes only if all were played again and passed."""
    results: dict[str, Result] = {}
    bad_status = False
    for game in games:
        try:
            with closing(connect()) as link:
                try:
                    results[game] = replay(link, game, rules, laws)
                except InputError as error:
                    if len(games) == 1:
                        raise
                    results[game] = _unplayed(game, error)
                bad_status |= link.bad_status
        except KeyboardInterrupt:
            results[game] = unjudged("The replay was interrupted.", partial=INTERRUPTED)
        except InputError as error:
            if not results:
                raise
            results[game] = _unplayed(game, error)
            bad_status |= is_bad_status(error)
        if results[game].partial == INTERRUPTED:
            break
    return attrs.evolve(_together(results, len(games)), bad_status=bad_status)


def _unplayed(game: str, error: InputError) -> Result:
    if not isinstance(error, UnusableFile):
        error = UnusableFile(Account(game), str(error).removeprefix(f"{place(game)}: "))
    return unjudged(error)


def _together(results: dict[str, Result], total: int) -> Result:
    every = list(results.values())
    faults = (fault for each in every for failure in each.failures for fault in failure.faults)
    failures = one_for_each_rule(attrs.evolve(f, marks=f.marks - {SAVED}) for f in faults)
    names = {rule: None for each in every for rule in each.rules}
    rules = {n: _sum([each.rules[n] for each in every if n in each.rules]) for n in names}
    laws = {name: sum(e.laws.get(name, 0) for e in every) for one in every for name in one.laws}
    errors = [each.shortfall for each in every if each.shortfall]
    error = errors[0] if errors else None
    if error and total > 1:
        error = f"{len(errors)} of {count(total, 'saved game')} could not be judged. {error}"
    notes = [f"{place(game)}: {_outcome(result)}" for game, result in results.items()]
    whole = attrs.evolve(
        with_unjudged(every[0], every[1:]),
        rules=rules,
        laws=laws,
        failures=failures,
        requests=sum(each.requests for each in every),
        rule_sets=tuple(dict.fromkeys(rules for each in every for rules in each.rule_sets)),
        engine=next((each.engine for each in every if each.engine), None),
        notes=(*notes, *dict.fromkeys(note for each in every for note in each.notes)),
        shortfall=error,
        partial=next((each.partial for each in reversed(every) if each.partial), None),
    )
    # A law is idle only if it is so in every file, and then it is named once.
    idle = {each.law: each for each in whole.unjudged if each.law and not laws[each.law]}
    return decided(
        without_unjudged(whole, lambda e: bool(e.law) and idle.get(e.law or "") is not e)
    )


def _sum(outcomes: Sequence[RuleResult]) -> RuleResult:
    telling = min(outcomes, key=lambda each: _TELLING.index(each.status))
    return attrs.evolve(telling, checks=sum(each.checks for each in outcomes))


def _outcome(result: Result) -> str:
    if result.failures:
        return f"fails {listed(failure.rule for failure in result.failures)}"
    if result.error == NOT_REPRODUCED:
        return "not reproduced"
    if result.shortfall:
        return f"not judged. {result.shortfall}"
    return "not wholly judged" if any(not each.law for each in result.unjudged) else "passes"
