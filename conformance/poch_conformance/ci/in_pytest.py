"""For tests in a user's pytest file: the settings, the adapter, and an outcome for each rule."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from types import FrameType
from typing import Any

import attrs

from poch_conformance.ci.engine_settings import ENGINE_KEYS
from poch_conformance.ci.run import run_check
from poch_conformance.ci.settings import KEYS, REPORTS, Settings, code_files, load_settings
from poch_conformance.errors import InputError
from poch_conformance.hypothesis_tests.standalone import EngineUnderTest
from poch_conformance.misreadings.misreading import OWN_READINGS
from poch_conformance.protocol.adapter import LocalLink
from poch_conformance.protocol.link import Connect
from poch_conformance.readings.loading import readings_in_use, use_readings
from poch_conformance.referee.result import Result
from poch_conformance.referee.verdict import INTERRUPTED, unjudged
from poch_conformance.report.case import safe
from poch_conformance.report.progress import Say
from poch_conformance.report.summary import (
    STATUS_WORDS,
    closest_file,
    closest_heading,
    not_judged,
    run_facts,
)
from poch_conformance.report.terminal import failure_text
from poch_conformance.text import did_you_mean

_KEYWORDS = {*KEYS} - {"command", *REPORTS}


def outcomes_of(
    adapter: Any,
    keywords: Mapping[str, Any],
    flags: Mapping[str, Any],
    test: Path,
    seed: int | None,
    say: Say,
) -> dict[str, list[str]]:
    """By rule: `pass`, `fail`, `known` or `skip`, and a text. `seed` is used if none is set."""
    settings = Settings()
    with readings_in_use():
        try:
            use_readings(code_files("readings", keywords.get("readings"), start=test.parent))
            settings = _settings(adapter, keywords, flags, test.parent)
            if settings.seed is None:
                settings = attrs.evolve(settings, seed=seed)
            result = run_check(_connect(adapter, settings), settings, say=say)
        except InputError as error:
            result = unjudged(error)
        if result.partial == INTERRUPTED:
            raise KeyboardInterrupt
        return {rule: _outcome(result, rule, settings.address.arguments) for rule in result.rules}


def law_names(caller: FrameType, keywords: Mapping[str, Any]) -> list[str]:
    """The user's laws, which need a test each. If they cannot be had, the check will say why."""
    try:
        given = {"properties": keywords.get("properties")}
        settings = load_settings(given, start=_folder_of(caller), keys=["properties"])
        return list(settings.properties.files)
    except InputError:
        return []


def engine_under_test(
    caller: FrameType, adapter: Any, rules: Any, laws: Any, readings: Any
) -> EngineUnderTest:
    given, folder = {"rules": rules, "properties": laws}, _folder_of(caller)
    with readings_in_use(code_files("readings", readings, start=folder)):
        settings = _settings(adapter, given, {"requests": None}, folder)
        own = tuple(OWN_READINGS.values())
    return EngineUnderTest(_connect(adapter, settings), settings.rules, settings.properties, own)


def _folder_of(caller: FrameType) -> Path:
    return Path(caller.f_globals.get("__file__", "here")).absolute().parent


def _is_command(adapter: object) -> bool:
    return isinstance(adapter, str | os.PathLike | list | tuple)


def _settings(
    adapter: object, keywords: Mapping[str, Any], flags: Mapping[str, Any], folder: Path
) -> Settings:
    for name in keywords:
        if name not in _KEYWORDS:
            raise InputError(f"There is no setting `{name}`.{did_you_mean(name, _KEYWORDS)}")
    given = {**keywords, "command": adapter if _is_command(adapter) else None}
    if flags["requests"] is not None:
        given |= {"long": None, "time": None}
    given |= {name: value for name, value in flags.items() if value is not None}
    is_here = adapter is not None and not _is_command(adapter)
    keys = {*KEYS} - {*ENGINE_KEYS, "jobs"} if is_here else None
    settings = load_settings(given, start=folder, keys=keys)
    if not is_here and not settings.address:
        raise InputError("Give the test an adapter, or set `command` or `url` in poch.toml.")
    return settings


def _connect(adapter: Any, settings: Settings) -> Connect:
    if settings.address:
        return settings.address.connect
    if isinstance(adapter, type) or not hasattr(adapter, "hello"):
        return lambda: LocalLink(_made(adapter))
    return lambda: LocalLink(adapter)


def _made(factory: Any) -> Any:
    """An exception is kept as the outcome, so that the check is not begun again for each rule."""
    try:
        return factory()
    except Exception as error:
        raise InputError(f"The adapter could not be made: {error!r}") from error


def _about_the_run(result: Result, *, in_full: bool) -> Iterator[str]:
    """Any failing test has the seed, since it may be run alone. Only the first has the rest."""
    for closest in result.closest if in_full else ():
        if closest.rules != closest.asked:
            yield f"{closest_heading(closest)}\n{closest_file(closest)}"
    yield from (f"not judged: {line}" for line in not_judged(result) if in_full)
    for label, values in run_facts(result).items():
        if in_full or label == "seed":
            yield f"{label}: {'; '.join(values)}"


def _outcome(result: Result, rule: str, command: Sequence[str]) -> list[str]:
    outcome = result.rules[rule]
    if idle := [each for each in result.unjudged if each.law == rule]:
        return ["fail", safe(result.shortfall or f"Not judged: {idle[0]}")]
    is_about_all = result.shortfall or not all(each.law for each in result.unjudged)
    if result.verdict == "error" and is_about_all and outcome.status != "not-applicable":
        return ["fail", "\n".join([safe(result.error or ""), *not_judged(result)[1:]])]
    if result.excuses(rule):
        entry = next(entry for entry in result.known if entry.rule == rule and entry.stands)
        label = "known failure" if entry.status == "failing" else "known failure, unconfirmed"
        return ["known", f"{label}: {safe(entry.reason)}"]
    texts = [f"{rule}: {result.objections[rule]}."] if rule in result.objections else []
    texts += [failure_text(each, command) for each in result.new_faults if each.rule == rule]
    if texts:
        is_first = all(rule == each.rule for each in result.new_faults[:1])
        return ["fail", "\n".join([*texts, *_about_the_run(result, in_full=is_first)])]
    if outcome.status == "pass":
        return ["pass", ""]
    return ["skip", f"{STATUS_WORDS[outcome.status]}: {outcome.reason}"]
