"""The suite leaves Python's and numpy's global generators to the engine, and no files behind."""

import ast
import os
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings
from hypothesis.stateful import run_state_machine_as_test

import poch_conformance
from poch_conformance import check
from poch_conformance.properties import hand_order_test, state_machine
from poch_ref.options import BASES
from support.engines import Engine

SHUFFLES = {"random": random.shuffle, "numpy": np.random.shuffle}


class Global(Engine):
    def __init__(self, generator, *, reseeds=False, can=()):
        super().__init__(BASES["modern"], can=can)
        self.shuffle, self.reseeds, self.decks = SHUFFLES[generator], reseeds, []

    def new(self, request):
        if self.reseeds:
            random.seed(request.seed)
        return super().new(request)

    def shuffled(self, pack):
        self.shuffle(deck := list(pack))
        self.decks.append(tuple(deck))
        return deck


@pytest.fixture(autouse=True)
def seeded():
    random.seed(5)
    np.random.seed(5)


def next_numbers():
    return random.random(), np.random.random()


@pytest.mark.parametrize("generator", SHUFFLES)
def test_a_check_leaves_the_generators_as_the_engine_alone_would(generator):
    engine = Global(generator)
    assert check(engine, seed=1, requests=1200, search="hypothesis").passed
    after, alone = next_numbers(), Global(generator)
    random.seed(5)
    np.random.seed(5)
    for _ in engine.decks:
        alone.shuffled(engine.game.pack)
    assert len(engine.decks) > 20 and (alone.decks, next_numbers()) == (engine.decks, after)


def test_the_suites_seed_gives_the_same_games_whatever_the_engine_does_to_the_generator():
    first, second = Global("random", reseeds=True), Global("random", reseeds=True)
    for engine in (first, second):
        assert check(engine, seed=1, requests=600, search="hypothesis").passed
    assert first.decks == second.decks


@pytest.mark.parametrize("generator", SHUFFLES)
def test_the_state_machine_sees_varied_deals_and_puts_the_generators_back(generator):
    engine = Global(generator, can=["rank"])
    effort = settings(
        max_examples=20, stateful_step_count=3, derandomize=True, database=None, deadline=None
    )
    run_state_machine_as_test(state_machine(engine), settings=effort)
    assert len({*engine.decks}) > len(engine.decks) / 3 > 4
    if generator == "numpy":
        hand_order_test(engine)()
    assert next_numbers() == (random.Random(5).random(), np.random.RandomState(5).random())


def test_a_check_leaves_no_file_at_home_or_in_the_folder(tmp_path):
    script = (
        "from poch_conformance import check\n"
        "from poch_conformance.misreadings.engine import ReferenceAdapter\n"
        "check(ReferenceAdapter(), 'modern', requests=200, seed=1, search='hypothesis')"
    )
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "LOCALAPPDATA", "TMPDIR"], str(tmp_path))
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=os.environ | homes, check=True)
    assert list(tmp_path.iterdir()) == []


def test_nothing_private_is_taken_from_hypothesis():
    modules = {"hypothesis", "hypothesis.stateful", "hypothesis.configuration"}
    for path in Path(poch_conformance.__file__).parent.rglob("*.py"):
        nodes, taken = list(ast.walk(ast.parse(path.read_text(encoding="utf-8")))), set()
        for node in nodes:
            if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "hypothesis":
                assert node.module in modules, path
                assert not any(n.name[0] == "_" or n.name == "control" for n in node.names), path
                taken |= {each.asname or each.name for each in node.names}
        for node in nodes:
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in taken:
                assert node.attr == "__version__" or node.attr[0] != "_", path
