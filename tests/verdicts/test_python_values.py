"""An adapter may reply with the values that its language has at hand, and errs only once."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from jsonschema import Draft202012Validator
from msgspec.structs import replace

from poch_conformance import InputError, check
from poch_conformance.cli.main import main
from poch_conformance.starter.languages import LANGUAGES
from poch_ref.options import BASES
from support.engines import Engine


def seating(players):
    class Seating(Engine):
        def hello(self):
            return replace(super().hello(), players=players, can=dict.fromkeys(self.can).keys())

        def show(self, game):
            state = super().show(game)
            pools = {np.str_(pool): np.int32(chips) for pool, chips in state.pools.items()}
            hands = state.hands and map(iter, state.hands)
            return replace(state, stacks=np.array(state.stacks), pools=pools, hands=hands)

    return Seating(BASES["modern"])


@pytest.mark.parametrize(
    "players", [range(3, 10), {3, 4}, (n for n in (3, 4)), np.arange(3, 5), [np.int64(3)]], ids=type
)
def test_ranges_sets_generators_and_numpys_values_are_understood(players):
    assert check(seating(players), seed=1, requests=200, search="directed").passed


def test_any_other_value_is_refused_by_the_name_of_its_field():
    with pytest.raises(InputError, match=r"`players\[1\]` is of the type object"):
        check(seating([3, object()]))


TESTS = """
from poch_conformance import Hello
from poch_conformance.pytest_plugin import conformance_tests

class Adapter:
    def hello(self):
        return Hello("mine", "1", [{"base": "modern"}], object())

test_poch = conformance_tests(Adapter)
"""


def test_an_error_of_the_whole_check_fails_one_test(pytester):
    pytester.makepyfile(TESTS)
    result = pytester.runpytest()
    assert result.parseoutcomes()["failed"] == 1 and "passed" not in result.parseoutcomes()
    result.stdout.fnmatch_lines(["*`players` is of the type object*"])


def test_a_run_of_xdist_may_have_any_name(pytester):
    pytester.makepyfile(
        "from poch_conformance.misreadings.engine import ReferenceAdapter\n"
        "from poch_conformance.pytest_plugin import conformance_tests\n"
        "test_poch = conformance_tests(ReferenceAdapter, rules='modern', seed=1, requests=200)"
    )
    flags = ("-n", "1", "--testrunuid", "nightly-42", "-k", "8.1-")
    pytester.runpytest_subprocess(*flags).assert_outcomes(passed=1)


def test_the_schema_needs_no_look_ahead_and_still_rejects_a_repeated_pool(capsys):
    assert main(["schema"]) == 0
    text = capsys.readouterr().out
    patterns = re.findall(r'"pattern": (".*")', text)
    assert patterns and not any(re.search(r"\(\?[^:]|\\[1-9]", json.loads(p)) for p in patterns)
    for name in ("move", "legalEntry"):
        schema = Draft202012Validator(json.loads(text)["$defs"][name])
        assert schema.is_valid("ante ace king") and not schema.is_valid("ante ace king ace")


# By language: for `new`, `deal` and `move`, what the template says and what is put in its place.
# The first has native values, the second a crash, the third something that JSON cannot hold.
EDITS = {
    "java": (
        'return Map.of("unsupported", "{} is not written yet");',
        "return Map.of(\"x\", List.of(new int[] {1, 2}, java.util.Set.of('a'), Map.of(1, 2)));",
        'throw new AssertionError("boom");',
        'return Map.of("x", new Object());',
    ),
    "javascript": (
        '({{ unsupported: "{} is not written yet" }})',
        '({ x: [new BigInt64Array([1n, 2n]), new Set("a"), new Map([[1, 2]])] })',
        'Promise.reject(new Error("boom"))',
        "{ request.x = request; return request; }",
    ),
    "python": (
        'return {{"unsupported": "{} is not written yet"}}',
        'return {"x": [range(1, 3), {"a"}, {1: 2}]}',
        'sys.exit("boom")',
        'return {"x": object()}',
    ),
}


@pytest.mark.parametrize("name", EDITS)
def test_a_template_writes_native_values_and_survives_any_crash(name, tmp_path, monkeypatch):
    language, (old, *new) = LANGUAGES[name], EDITS[name]
    if not shutil.which(tool := (language.build or language.run)[0]):
        pytest.skip(f"the {name} template was not run: `{tool}` is not installed")
    monkeypatch.chdir(tmp_path)
    assert main(["init", name]) == 0
    (file,), ops = Path().iterdir(), ["new", "deal", "move"]
    for op, text in zip(ops, new, strict=True):
        file.write_text(file.read_text().replace(old.format(op), text))
    if language.build:
        subprocess.run(language.build, check=True)
    lines = "".join(json.dumps({"id": 1, "op": op}) + "\n" for op in [*ops, "hello"])
    done = subprocess.run(language.run, input=lines, capture_output=True, text=True, check=True)
    values, crash, unwritable, hello = map(json.loads, done.stdout.splitlines())
    assert values == {"id": 1, "x": [[1, 2], ["a"], {"1": 2}]}
    assert "boom" in crash["error"] and unwritable["error"] and hello["protocol"] == 1
