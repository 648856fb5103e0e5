import math

import pytest
from mutation import trial
from mutation.engine import load_engine
from mutation.mutants import SOURCES, Mutant, mutants_of
from mutation.recording import _Recorder, record
from mutation.rule_sets import RULE_SETS
from mutation.store import Store
from mutation.survivors import problems, read_survivors
from mutation.trial import MutantVerdict, try_apart

import poch_ref
from poch_conformance import NewRequest, check
from poch_conformance.options.combinations import table_sizes
from poch_ref.options import BASES, LEAST, OPTIONS

LEADER = "return game.round.seats[0] if winner is None else winner"
SAMPLE = '''\
RANKS = "789"


def top(n):
    """Doc."""
    if n:
        raise Error("1.2", "in words")
    return n  # 1.3
'''


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    """As a measurement gets it: from the store."""
    store = Store(tmp_path_factory.mktemp("recordings"))
    store.put("modern", record(BASES["modern"], seed=1, requests=900))
    return store.get("modern")


def edited(module, old, new):
    before, found, after = SOURCES[module].partition(old)
    assert found
    line = before.count("\n") + 1
    return Mutant(new, module, before + new + after, range(line, line + 1))


def test_mutants_are_named_by_owner_and_change_and_not_by_line():
    pytest.importorskip("cosmic_ray", reason="needs the `measure` extra")
    mutants = {each.name: each for each in mutants_of("m", SAMPLE)}
    tables = [f'm.RANKS: RANKS = "{ranks}"' for ranks in ("89", "78", "879")]
    assert list(mutants) == [*tables, "m.top: if not n:"]
    assert list(mutants) == [each.name for each in mutants_of("m", "\n\n" + SAMPLE)]
    assert mutants["m.top: if not n:"].source == SAMPLE.replace("if n", "if not n")
    assert [each.lines for each in mutants.values()] == [None, None, None, range(6, 8)]


def test_the_engine_shares_no_class_with_the_judge():
    engine = load_engine({})
    engine.new(NewRequest(4))
    assert type(engine.game).__name__ == "Game"
    assert not isinstance(engine.game, poch_ref.Game)


@pytest.mark.parametrize(
    ("module", "old", "new", "fate"),
    [
        ("play_out", LEADER, "return game.round.dealer", "wrong play"),
        ("play_out", LEADER, "return 1 // 0", "crash"),
        ("play_out", LEADER, "return len(bytes(2**32))", "crash"),
        ("play_out", LEADER, "while True: pass", "hang"),
        ("play_out", LEADER, "return return", "import error"),
        ("play_out", '"leads"', '"follows"', "survived"),
        ("setup", "if players not in", "if players in", "no game"),
    ],
)
def test_each_fate_is_told_apart(recording, monkeypatch, module, old, new, fate):
    monkeypatch.setattr(trial, "SECONDS_FOR_A_GAME", 0.3 if fate == "hang" else 10)
    assert try_apart(edited(module, old, new), [recording], math.inf).fate == fate


def test_a_mutant_killed_by_the_recorded_games_fails_a_live_check():
    mutant = edited("play_out", LEADER, "return game.round.dealer")
    result = check(load_engine({mutant.module: mutant.source}), "modern", seed=1, requests=900)
    assert {failure.rule for failure in result.failures} & {"6.2", "6.3"}


def test_another_answer_that_the_rules_allow_does_not_kill(recording):
    verdict = try_apart(edited("setup", "(100 if", "(99 if"), [recording], math.inf)
    assert verdict[:2] == ("survived", "answers otherwise, yet passes modern")


def test_a_game_is_judged_by_the_rules_that_it_names(recording):
    other_order = edited("equipment", '"cdhs"', '"chds"')._replace(lines=None)
    among_historic_games = recording._replace(rules=BASES["historic"])
    assert try_apart(other_order, [among_historic_games], math.inf).fate == "survived"


def test_every_recorded_game_can_be_dealt_again(recording):
    recorder = _Recorder()
    recorder.ask(NewRequest(4))  # a check as short as the recording's gives every game a seed
    games = [*recording.games, *recorder.games]
    assert all(next(game.requests()).seed is not None for game in games)


def test_a_mutant_plays_only_the_games_that_run_its_line(recording):
    assert 0 < len(recording.games_for(edited("play_out", LEADER, ""))) < len(recording.games)
    assert not recording.games_for(edited("suits", "return Suits(seat, order)", ""))


def test_a_survivor_that_was_cut_short_says_so(recording):
    assert not try_apart(edited("play_out", '"leads"', '"x"'), [recording], 5).complete


def test_the_rule_sets_use_every_value_of_every_option():
    assert all(map(table_sizes, RULE_SETS))
    for name, values in OPTIONS.items():
        used = {getattr(rules, name) for rules in RULE_SETS}
        assert (
            used == set(values)
            if isinstance(values, tuple)
            else LEAST.get(name, 0) in used and len(used) > 1
        )


def test_the_list_must_match_the_survivors():
    alive, dead = MutantVerdict("survived"), MutantVerdict("crash")
    verdicts = {"listed": alive, "new": alive, "dead": dead, "mended": dead, "untried": None}
    listed = dict.fromkeys(["listed", "mended", "untried", "gone"], "group")
    assert list(problems(verdicts, listed)) == [
        "survives, but is not listed: new  [same replies]",
        "listed, but killed (crash): mended",
        "listed, but no such mutant: gone",
    ]


def test_a_survivor_needs_a_reason(tmp_path):
    (path := tmp_path / "list.toml").write_text('[groups.x]\nmutants = ["m.f: 1"]')
    with pytest.raises(ValueError, match="one reason"):
        read_survivors(path)


def test_stored_work_is_not_done_again(tmp_path):
    assert Store(tmp_path).get_or_make("key", lambda: 1) == 1
    assert Store(tmp_path).get_or_make("key", lambda: 2) == 1
    assert Store(tmp_path).get_or_make("other", lambda: 3) == 3
