"""The pytest plugin: `test_poch = conformance_tests(...)` gives one test for each rule.

pytest loads this module in every run, so it imports the suite only when that is called, and
loads under any pytest: the names of pytest's types are in quotes.
"""

import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import nullcontext
from functools import partial
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from poch_conformance.protocol.adapter import Adapter

__all__ = ["conformance_tests"]

_Outcomes = dict[str, list[str]]  # by rule: what became of it, and a text


def pytest_addoption(parser: "pytest.Parser") -> None:
    group = parser.getgroup("poch", "Poch conformance")
    group.addoption("--poch-seed", metavar="N", type=int, help="the seed of the check")
    group.addoption("--poch-requests", metavar="N", type=int, help="requests for each rule set")


def conformance_tests(
    adapter: "Adapter | Callable[[], Adapter] | Sequence[str | os.PathLike[str]] | None" = None,
    **settings: Any,
) -> Callable[..., None]:
    """Give a test function, to be assigned to a name that begins with `test`.

    `adapter` is a command, an adapter in this process, or a class or function that makes one; by
    default it is the command in poch.toml. `settings` are those of poch.toml, and win over it.
    """
    if not hasattr(pytest, "StashKey"):
        pytest.fail(f"The Poch tests need pytest 8, not {pytest.__version__}.", pytrace=False)
    from poch_conformance.ci.in_pytest import law_names, outcomes_of
    from poch_conformance.spec.rules import spec_rules

    key = pytest.StashKey[_Outcomes]()
    ids = {rule.number: f"{rule.number}-{_slug(rule.title)}" for rule in spec_rules().values()}
    ids |= {name: name for name in law_names(sys._getframe(1), settings)}

    @pytest.mark.parametrize("rule", list(ids), ids=list(ids.values()))
    def test_rule(request: pytest.FixtureRequest, rule: str) -> None:
        if key not in request.config.stash:
            flags = {n: request.config.getoption(f"poch_{n}", None) for n in ("seed", "requests")}
            say = partial(_say, request.config)
            run = partial(outcomes_of, adapter, settings, flags, request.path, say=say)
            aborted = _no_result(ids, request, f"The check was aborted in {request.node.name}.")
            request.config.stash[key] = aborted  # so that it is not begun again for each rule
            request.config.stash[key] = _once(
                request, lambda seed: _for_each_test(ids, request, run(seed)), aborted
            )
        outcome, text = request.config.stash[key][rule]
        if outcome == "fail":
            pytest.fail(text, pytrace=False)
        if outcome == "known":
            pytest.xfail(text)
        if outcome == "skip":
            pytest.skip(text)

    return test_rule


def _slug(title: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", title.lower().replace("'", "")))


def _say(config: "pytest.Config", text: str) -> None:
    """Write to the terminal at once, past the capture of the test that runs the check."""
    terminal = config.pluginmanager.get_plugin("terminalreporter")
    capture = config.pluginmanager.get_plugin("capturemanager")
    if terminal is not None:
        with capture.global_and_fixture_disabled() if capture else nullcontext():
            flags = " Here, these are keywords of the test." * ("--requests" in text)
            terminal.write(f"\npoch: {text}{flags}\n", flush=True)


def _for_each_test(
    rules: Collection[str], request: "pytest.FixtureRequest", outcomes: _Outcomes
) -> _Outcomes:
    """A text with which several rules fail is an error of the whole check."""
    if strays := outcomes.keys() - rules:  # the settings of another folder
        return _no_result(rules, request, f"Name the file of {min(strays)} in `properties=`.")
    failed = Counter(text for outcome, text in outcomes.values() if outcome == "fail")
    for error, times in failed.items():
        if times > 1:
            return _no_result(rules, request, error)
    return {rule: outcomes.get(rule, ["fail", "It was not loaded."]) for rule in rules}


def _no_result(rules: Collection[str], request: "pytest.FixtureRequest", error: str) -> _Outcomes:
    """The test that ran the check fails, whichever were selected. The others point to it."""
    skipped = ["skip", f"not judged: {request.node.name} says why"]
    return dict.fromkeys(rules, skipped) | {request.node.callspec.params["rule"]: ["fail", error]}


def _once(
    request: "pytest.FixtureRequest", check: Callable[[int | None], _Outcomes], aborted: _Outcomes
) -> _Outcomes:
    """Under xdist the first worker runs the check, and the others wait for its outcomes.

    Workers that share no disk or no lock each run it, from the same seed.
    """
    worker = getattr(request.config, "workerinput", None)
    if worker is None:
        return check(None)
    import hashlib
    import json

    from poch_conformance.files import locked, write_atomically

    run, test = worker["testrunuid"], request.node.nodeid.removesuffix(request.node.name)
    name = hashlib.sha256(f"{run} {test} {request.node.originalname}".encode()).hexdigest()[:16]
    shared = request.getfixturevalue("tmp_path_factory").getbasetemp().parent / f"poch-{name}.json"
    with locked(shared):
        if shared.exists():
            outcomes: _Outcomes = json.loads(shared.read_bytes())
        else:
            write_atomically(shared, json.dumps(aborted))  # even the worker may die
            outcomes = check(int(name[:7], 16))
            write_atomically(shared, json.dumps(outcomes))
    return outcomes
