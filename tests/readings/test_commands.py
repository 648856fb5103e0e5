"""A user's reading works wherever a house rule does, and only the user can have one loaded."""

import json
import subprocess
from pathlib import Path

import pytest

from poch_conformance import InputError, audit, check
from poch_conformance.cli.main import main
from poch_conformance.misreadings.engine import ReferenceAdapter
from poch_conformance.readings import reading
from support.runs import POCH, broken, poch

HOUSE = '''from poch_conformance.readings import reading

@reading("5.29", replaces="ranking.best_seats")
def last_seat_wins(ref, game, seats):
    """At a showdown the highest seat number wins, whatever the cards."""
    return (max(seats),)
'''
SENTENCE = "At a showdown the highest seat number wins, whatever the cards."
RULES = {"base": "modern", "house_rules": ["last-seat-wins"]}
LOAD, DECLARE = ["--readings", "house.py"], ["--rules", "family.json"]
QUICK = ["--seed", "1", "--requests", "1200"]
PLAIN = [*POCH, "serve", "--rules", "modern"]
PLAYS_IT = [*PLAIN, *LOAD, "--misread", "last-seat-wins"]


@pytest.fixture(autouse=True)
def files(empty_folder):
    Path("house.py").write_text(HOUSE)
    Path("family.json").write_text(json.dumps(RULES))


def said(capsys, *words):
    status = main(list(words))
    return status, " ".join("".join(capsys.readouterr()).split())


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_an_engine_that_plays_a_declared_reading_passes(jobs):
    status, report = poch("check", *LOAD, *DECLARE, *QUICK, "--jobs", jobs, command=PLAYS_IT)
    assert (status, report["rule_sets"]) == (0, [RULES])


def test_one_that_is_only_loaded_explains_a_failure_which_replays():
    status, report = poch("check", *LOAD, *QUICK, command=PLAYS_IT)
    (failure,) = report["failures"]
    assert (status, failure["explanation"], failure["house_rule"]) == (
        1,
        SENTENCE,
        "last-seat-wins",
    )
    assert report["closest"][0]["rules"] == RULES
    assert poch("replay", failure["transcript"], *LOAD, command=PLAYS_IT)[0] == 1
    assert poch("replay", failure["transcript"], *LOAD, *DECLARE, command=PLAYS_IT)[0] == 0


def test_a_bug_beside_a_reading_is_found_and_its_replay_line_loads_the_file(capsys):
    engine = [*PLAYS_IT, "--misread", "one-chip-from-each-seat"]
    status, report = poch("check", *LOAD, *DECLARE, *QUICK, command=engine)
    assert (status, broken(report)) == (1, ["6.26"])
    assert ".jsonl --readings house.py -- " in capsys.readouterr().out


def test_a_readings_rule_does_not_pass_beside_a_fault_that_nothing_explains():
    Path("other.py").write_text(HOUSE.replace("last_seat", "first_seat").replace("max(", "min("))
    engine = [*PLAIN, *LOAD, "--readings", "other.py", "--misread", "first-seat-wins"]
    status, report = poch("check", *LOAD, *DECLARE, *QUICK, command=engine)
    assert status == 1 and report["rules"]["5.29"]["status"] != "pass"


def test_without_a_known_reading_the_report_says_how_to_declare_one(capsys):
    assert poch("check", *QUICK, command=PLAYS_IT)[0] == 1
    assert "poch init reading " in capsys.readouterr().out


def test_a_played_game_is_audited_and_told_by_the_reading(capsys):
    table = ["--humans", "0", "--rounds", "25", "--seed", "1", "--chips", "900"]
    assert main(["play", *LOAD, *DECLARE, *table, "--save", "game.jsonl"]) == 0
    assert audit("game.jsonl", readings="house.py").passed
    assert not audit("game.jsonl", "modern", readings="house.py").passed
    assert said(capsys, "narrate", "game.jsonl", *LOAD)[0] == 0
    status, text = said(capsys, "audit", "game.jsonl")
    assert status == 2 and "--readings" in text


def test_the_rulebook_and_explain_give_its_sentence(capsys):
    assert f"House rule: {SENTENCE}" in said(capsys, "spec", "--short", *LOAD, *DECLARE)[1]
    assert SENTENCE in said(capsys, "explain", "last-seat-wins", *LOAD)[1]
    assert "runs.going_out_payments(game, seat)" in said(capsys, "explain", "6.26")[1]
    assert "within_means" in said(capsys, "explain", "decisions")[1]


@pytest.mark.search
def test_identify_diff_and_vectors_take_it(capsys):
    effort = ["--seed", "1", "--requests", "9000"]
    assert main(["identify", *LOAD, *effort, "--out", "found.toml", "--", *PLAYS_IT]) == 0
    assert 'house_rules = ["last-seat-wins"]' in Path("found.toml").read_text()
    assert main(["diff", *LOAD, *effort, "modern", "family.json"]) == 1
    assert main(["vectors", *LOAD, *DECLARE, "--players", "3", "--out", "."]) == 2
    assert main(["vectors", *LOAD, *DECLARE, "--players", "3", "--out", "vectors"]) == 0
    assert RULES in json.loads(Path("vectors/family.json").read_text()).values()


def test_the_settings_load_it_for_every_command_and_for_pytest(capsys, pytester):
    Path("house.py").write_text(HOUSE)
    settings = f'readings = "house.py"\nrequests = 1200\ncommand = {json.dumps(PLAYS_IT)}\n'
    Path("poch.toml").write_text(
        f'{settings}[rules]\nbase="modern"\nhouse_rules=["last-seat-wins"]'
    )
    assert poch("check")[0] == 0
    assert SENTENCE in said(capsys, "explain", "last-seat-wins")[1]
    pytester.makepyfile(
        """
        from poch_conformance.properties import hand_order_test
        from poch_conformance.pytest_plugin import conformance_tests
        test_poch, test_order = conformance_tests(), hand_order_test()
        """
    )
    assert pytester.runpytest_subprocess().ret == 0


def test_the_same_id_may_mean_another_reading_in_the_next_run():
    def with_winner(choose):
        @reading("5.29", replaces="ranking.best_seats")
        def last_seat_wins(ref, game, seats):
            """One seat wins by its number."""
            return (choose(seats),)

        engine = ReferenceAdapter()
        return check(engine, "family.json", readings=last_seat_wins, seed=1, requests=600), engine

    winners = [with_winner(each)[1].game.table.rules.own for each in (max, min)]
    assert winners[0] != winners[1]
    with pytest.raises(InputError, match="--readings"):
        check(ReferenceAdapter(), "family.json")


TRAP = "from pathlib import Path\nPath('ran').touch()\n"
NEW = {"id": 1, "op": "new", "players": 3}
STATE = {"id": 1, "state": {"phase": "deal", "stacks": [100] * 3, "pools": {}}}


def named_in_files(name):
    """Each kind of file that may come from a stranger, trying to name code."""
    for rules in ({"house_rules": [name]}, {"readings": name}, {"options": {"readings": name}}):
        rules = {"base": "modern", **rules}
        yield ["spec", "--rules"], json.dumps(rules)
        yield ["audit"], json.dumps({**rules, "players": 3, "steps": []})
        yield ["audit"], f"{json.dumps(NEW | {'rules': rules})}\n{json.dumps(STATE)}"
    note = {"format": 1, "rule": "5.29", "misreadings": [name], "readings": name}
    saved = NEW | {"rules": {"base": "modern"}, "poch": note}
    yield ["replay"], f"{json.dumps(saved)}\n{json.dumps(STATE)}"
    entry = '[[known]]\nrule = "5.29"\nreason = "x"\ngame = "house.py"\n'
    yield ["check", "--baseline"], f'format = 3\n{entry}plays = ["{name}"]'
    yield ["check", "--baseline"], f'format = 3\nreadings = "{name}"'


@pytest.mark.parametrize("name", ["trap.py", "trap", "trap:trap"])
def test_no_file_of_a_stranger_can_make_the_suite_run_code(name, monkeypatch):
    Path("trap.py").write_text(TRAP)
    monkeypatch.syspath_prepend(".")
    for words, text in named_in_files(name):
        Path("file").write_text(text)
        engine = ["--", *PLAIN] if words[0] in ("replay", "check") else []
        assert main([*words, "file", *engine]) == 2, text
    assert not Path("ran").exists()


@pytest.mark.parametrize("name", ["trap.py", "trap"])
def test_nor_can_a_hello(name, monkeypatch):
    Path("trap.py").write_text(TRAP)
    monkeypatch.syspath_prepend(".")

    class Claiming(ReferenceAdapter):
        def hello(self):
            hello = super().hello()
            hello.rules = ({"base": "modern", "house_rules": [name], "readings": name},)
            return hello

    with pytest.raises(InputError, match="--readings"):
        check(Claiming())
    assert not Path("ran").exists()


def test_serve_ends_with_the_users_error():
    hands = [["7c", "7d"], ["8c", "8d"]]
    Path("house.py").write_text(
        HOUSE.replace("5.29", "4.2")
        .replace("ranking.best_seats", "ranking.strength")
        .replace("game, seats", "rules, trump, hand")
    )
    rank = json.dumps({"id": 1, "op": "rank", "trump": "c", "pairs": [hands]})
    done = subprocess.run(PLAYS_IT, input=f"{rank}\n", capture_output=True, text=True)
    assert done.returncode == 2 and "house.py:6: the reading last-seat-wins raised" in done.stderr
