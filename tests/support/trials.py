"""Runs of the suite on faulty and correct engines, for the tests and for `make power`."""

import gc
import tempfile
from multiprocessing import Pool
from random import Random

import attrs

from poch_conformance.checking.check import Plan, check_link
from poch_conformance.checking.replay import replay
from poch_conformance.checking.saved import save
from poch_conformance.live.session import OutOfRequests
from poch_conformance.options.combinations import table_sizes
from poch_conformance.protocol.adapter import LocalLink
from poch_conformance.protocol.messages import ABILITIES
from poch_conformance.spec.rules import spec_rules
from poch_ref.options import BASES
from support.engines import BARE, Engine, random_rules
from support.faults import all_faults


@attrs.frozen
class Trial:
    """`lengths` are the saved games' requests; `replayed`, the rules that they fail again."""

    fault: str
    rule: str
    blamed: list[str]
    lengths: list[int]
    replayed: list[str]

    @property
    def exact(self):
        return self.blamed == [self.rule]


class Restartable(LocalLink):
    """Like a child process, it has a new engine after a restart."""

    can_restart = True

    def __init__(self, build):
        self.build = build
        super().__init__(build())

    def restart(self):
        self._adapter = self.build()


def cut_off(after):
    """A progress callback that ends the search so many requests after the first wrong reply."""
    first = []

    def watch(_label, done, _total, failures):
        if failures and not first:
            first.append(done)
        if first and done > first[0] + after:
            raise OutOfRequests

    return watch


def on_every_core(work, items):
    gc.set_threshold(50_000)
    with Pool() as pool:
        return pool.map(work, items, chunksize=1)


def failing(test, cases):
    return [each for each, ok in zip(cases, on_every_core(test, cases), strict=True) if not ok]


def faults_found(engine, seed, requests, cut=1):
    """The failures of a check that shrinks nothing, and ends soon after its first wrong reply."""
    plan = Plan(seed=seed, requests=requests, unshrunk=spec_rules())
    return check_link(LocalLink(engine), plan, cut_off(cut) if cut else None).failures


def try_fault(name, seed, requests, bare=False, cut=None):
    fault, habits = all_faults()[name], BARE if bare else {}
    link, plan = Restartable(lambda: fault.build(**habits)), Plan(seed=seed, requests=requests)
    result = check_link(link, plan, cut_off(cut) if cut else None)
    replayed = []
    with tempfile.TemporaryDirectory() as folder:
        for failure in () if bare else result.failures:
            again = replay(LocalLink(fault.build()), save(failure, folder).transcript)
            replayed += [each.rule for each in again.failures if each.rule == failure.rule]
    blamed = [failure.rule for failure in result.failures]
    return Trial(name, fault.rule, blamed, [len(f.game) for f in result.failures], replayed)


def correct_engine(seed):
    """A correct engine with a rule set, tables, abilities and habits drawn from the seed."""
    chance = Random(seed)
    rules = random_rules(chance) if seed % 4 else chance.choice(list(BASES.values()))
    sizes = table_sizes(rules)
    return Engine(
        rules,
        can=[ability for ability in ABILITIES if chance.random() < 0.6],
        legal=chance.random() < 0.5,
        forced=chance.choice(["waits", "makes", "sometimes"]),
        seeded=chance.random() < 0.7,
        terse=chance.random() < 0.3,
        players=(chance.choice(sizes),) if chance.random() < 0.3 else None,
    )
