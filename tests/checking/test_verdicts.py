"""No pass that is not earned: the exit status, a rule's status, and the baseline."""

import json
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace

from poch_conformance import audit, check
from poch_conformance.checking.replay import NOT_REPEATED, replay
from poch_conformance.ci.run import run_check
from poch_conformance.ci.settings import Settings
from poch_conformance.misreadings.misreading import known_misreadings
from poch_conformance.protocol.account import Account
from poch_conformance.protocol.adapter import LocalLink
from poch_conformance.protocol.messages import Unsupported
from poch_conformance.protocol.transcript import read_transcript, write_transcript
from poch_conformance.report.badge import to_badge
from poch_conformance.report.json_report import to_json
from poch_conformance.report.terminal import failure_text
from poch_ref.options import BASES
from support.engines import Engine
from support.faults import Faulty, Stacked
from support.runs import MODERN, checked, engine
from support.trials import Restartable

BASELINE = "known.toml"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Choosy(Engine):
    """Declines each `new` of which `declines(request, count)` is true."""

    def __init__(self, declines, **habits):
        super().__init__(MODERN, **habits)
        self.declines, self.count = declines, 0

    def new(self, request):
        self.count += 1
        return Unsupported("no") if self.declines(request, self.count) else super().new(request)


class Crashing(Faulty):
    """Raises at each move that begins with a key of `errors`."""

    def __init__(self, errors):
        super().__init__(MODERN)
        self.errors = errors

    def move(self, request):
        for start, error in self.errors.items():
            if request.move.startswith(start):
                raise RuntimeError(error.format(request))
        return super().move(request)


def crashing(errors):
    return lambda: LocalLink(Crashing(errors))


def test_a_rule_set_that_is_declined_wholly_is_no_pass():
    adapter = Choosy(lambda request, _: request.rules["base"] == "modern")
    result = checked(lambda: LocalLink(adapter), rules=(BASES["boxed"], MODERN), requests=400)
    assert result.exit_status == 2 and "modern" in result.error
    assert "not judged" in to_badge(result)


@pytest.mark.parametrize(("share", "status"), [(1, 2), (0.75, 2), (0.2, 0)])
def test_an_adapter_that_declines_most_games_is_no_pass(share, status):
    chance = Random(1)
    adapter = Choosy(lambda _, count: count > 1 and chance.random() < share, can=())
    assert check(adapter, seed=1, requests=1500).exit_status == status


@pytest.mark.parametrize("budget", [{"requests": 5}, {"requests": None, "time": 1e-6}])
def test_a_tiny_budget_is_no_pass_and_no_fault_of_the_adapter(budget):
    result = checked(engine(), **budget)
    assert result.exit_status == 2 and "no round was played to its end" in result.error


def test_a_shortfall_stands_though_every_failure_is_known():
    class OneTable(Choosy, Crashing):
        def __init__(self, games):
            Crashing.__init__(self, {"bet -": "negative"})
            self.declines, self.count = lambda _, count: count > games, 0

    checked(lambda: LocalLink(OneTable(10**6)), baseline=BASELINE, rewrite=True, requests=4000)
    assert checked(lambda: LocalLink(OneTable(3)), baseline=BASELINE).exit_status == 2


def test_an_ability_that_is_claimed_and_never_supported_is_named():
    adapter = Choosy(lambda request, _: request.stacks is not None)
    result = check(adapter, seed=1, requests=400)
    assert any("claims `stacks`" in note for note in result.notes)
    assert any("claims but answers" in str(rule.reason) for rule in result.rules.values())


def saved_failure(name):
    (failure,) = checked(engine(name)).failures
    return failure.transcript


def test_an_audit_without_a_deal_is_no_pass():
    new = next(read_transcript(Account(saved_failure("dealer-speaks-first"))))
    write_transcript("new.jsonl", [new])
    assert audit("new.jsonl").exit_status == 2


@pytest.mark.parametrize("cut", [lambda lines: lines[:-2], lambda lines: [*lines[:-1], "{"]])
def test_a_saved_game_that_is_cut_off_is_no_pass(cut):
    path = Path(saved_failure("dealer-speaks-first"))
    path.write_text("\n".join(cut(path.read_text().splitlines())))
    result = replay(engine("dealer-speaks-first")(), path)
    assert result.exit_status == 2 and "cut off" in result.error


@pytest.mark.parametrize(
    ("connect", "selection", "status"),
    [
        (crashing({"call": "call"}), {"only": ("betting",)}, 1),
        (crashing({"call": "call"}), {"only": ("betting",), "skip": ("9.5",)}, 0),
        (crashing({"bet -": "negative"}), {"only": ("sweepstake",)}, 0),
        (engine("marriage-pool-is-not-emptied"), {"only": ("sweepstake",)}, 1),
        (engine("marriage-pool-is-not-emptied"), {"only": ("6.26",)}, 0),
    ],
)
def test_a_crash_or_a_broken_law_counts_in_the_steps_of_the_chosen_rules(
    connect, selection, status
):
    assert checked(connect, **selection).exit_status == status


def test_a_baseline_excuses_its_crash_and_no_other():
    old = {"bet 0": "no bet by seat {0.seat}"}
    assert checked(crashing(old), baseline=BASELINE, rewrite=True, requests=4000).passed
    assert "format = 3" in Path(BASELINE).read_text()
    assert checked(crashing(old), baseline=BASELINE, seed=2, requests=4000).passed
    both = crashing({**old, "call": "in call"})
    result = checked(both, baseline=BASELINE)
    (new,) = result.new_faults
    assert result.exit_status == 1 and "in call" in new.message
    (item,) = json.loads(to_json(result))["failures"]
    assert "no bet" in item["more_faults"][0]["message"]
    assert checked(both, baseline=BASELINE, rewrite=True).passed
    assert Path(BASELINE).read_text().count("[[known]]") == 2
    assert checked(both, baseline=BASELINE, seed=3).passed


@pytest.mark.search
@pytest.mark.parametrize(
    ("known", "added"),
    [
        ("ante-is-paid-twice", "king-or-queen-takes-marriage"),
        ("marriage-in-any-suit", "king-or-queen-takes-marriage"),
    ],
)
def test_a_baseline_hides_no_fault_behind_its_own(known, added):
    def connect(*names):
        misreadings = [known_misreadings()[name] for name in names]
        return lambda: LocalLink(Faulty(BASES["historic"], misreadings))

    assert checked(connect(known), baseline=BASELINE, rewrite=True, requests=4000).passed
    assert checked(connect(known), baseline=BASELINE, seed=2, requests=4000).passed
    result = checked(connect(known, added), baseline=BASELINE, requests=6000)
    assert [fault.rule for fault in result.new_faults] == ["3.3"]


class Weary(Faulty):
    """Raises at its 150th move."""

    moves = 0

    def move(self, request):
        self.moves += 1
        assert self.moves != 150
        return super().move(request)


def test_a_game_that_does_not_fail_again_is_marked():
    def connect():
        return Restartable(lambda: Weary(MODERN))

    (failure,) = checked(connect, baseline=BASELINE, rewrite=True).failures
    assert not failure.repeatable and "not repeatable" in failure_text(failure)
    assert "repeatable = false" in Path(BASELINE).read_text()
    assert replay(connect(), failure.transcript).error == NOT_REPEATED
    assert all(checked(connect, baseline=BASELINE, seed=seed).passed for seed in (1, 2, 3))


@pytest.mark.search
@pytest.mark.parametrize("seed", range(5))
def test_a_short_check_finds_a_gross_bias_of_the_shuffle(seed):
    result = check(Stacked(MODERN), MODERN, seed=seed, requests=3000)
    assert [each.rule for each in result.failures] == ["2.12"]


def test_a_shuffle_that_looks_unfair_short_of_proof_does_not_pass():
    class EveryFourth(Faulty):
        deals = 0

        def shuffled(self, pack):
            self.deals += 1
            deck = super().shuffled(pack)
            return deck if self.deals % 4 else sorted(deck, key="As".__eq__)

    shuffle = check(EveryFourth(MODERN), MODERN, seed=1, requests=1900).rules["2.12"]
    assert shuffle.status == "not-reached"
    assert shuffle.reason == "needs more requests, to tell whether As is the turned card too often"
    assert check(Faulty(MODERN), MODERN, seed=1, requests=1900).rules["2.12"].status == "pass"


@pytest.mark.search
def test_a_known_bias_of_the_shuffle_gets_one_verdict():
    def connect():
        return LocalLink(Stacked(MODERN))

    assert checked(connect, baseline=BASELINE, rewrite=True, requests=3000).known
    for seed in (1, 2):
        result = run_check(connect, Settings(seed=seed, requests=200, baseline=BASELINE))
        assert [(each.rule, each.status) for each in result.known] == [("2.12", "failing")]


def test_a_game_saved_for_a_wrong_dealer_passes_on_a_mended_engine():
    assert replay(engine()(), saved_failure("deal-passes-to-the-right")).passed


def test_a_replay_says_if_the_saved_fault_was_not_reproduced():
    path = saved_failure("dealer-speaks-first")

    class OtherCards(Faulty):
        def deal(self, request):
            reply = super().deal(replace(request, hands=None, turned=None))
            return replace(reply, hands=tuple(hand[1:] for hand in reply.hands))

    result = replay(
        LocalLink(OtherCards(MODERN, can=("stacks", "pools", "dealer"), seeded=False)), path
    )
    assert result.failures and "5.1 was not reproduced" in " ".join(result.notes)


def test_another_fault_in_the_saved_place_gets_its_own_rule():
    def historic(name):
        return LocalLink(Faulty(BASES["historic"], [known_misreadings()[name]]))

    (failure,) = checked(lambda: historic("last-word-may-be-a-pass")).failures
    for name, other in known_misreadings().items():
        if other.rule == "5.21" and (found := replay(historic(name), failure.transcript).failures):
            assert found[0].rule != "5.17", name
            return
    pytest.fail("no misreading of 5.21 shows in the game")
