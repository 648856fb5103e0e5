"""Whatever a file gives is judged, or is counted and named; and then the run does not pass."""

import copy
import gzip
import io
import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from poch_conformance import InputError, audit
from poch_conformance.cli.main import main

ROOT = Path(__file__).parents[2]
SERVE = ["--", sys.executable, "-m", "poch_conformance", "serve"]
DEAL = {"hands": ["7c 8c 9c 10c Jc Qc Kc Ac", "7d 8d 9d 10d Jd Qd Kd Ah"], "turned": "Ah"}
MOVES = [DEAL, "0: bet 2", "1: pass", "0: play 7c"]
RIGHT = {"base": "boxed", "players": 2, "steps": [*MOVES, {"expect": {"stacks": [53, 35]}}]}
WRONG = RIGHT | {"steps": [*MOVES, {"expect": {"stacks": [52, 36]}}]}
TYPED = """\
base = "boxed"
players = 2
steps = [
  { hands = ["7c 8c 9c 10c Jc Qc Kc Ac", "7d 8d 9d 10d Jd Qd Kd Ah"], turned = "Ah" },
  "0: bet 2", "1: pass", "0: play 7c",
  { expect = { stacks = [53, 35] } },
]
"""
LAYOUTS = {  # how to write one message or game, and how to join them
    "lines": (json.dumps, "\n".join),
    "indented": (lambda each: json.dumps(each, indent=2), "\n".join),
    "sorted": (lambda each: json.dumps(each, indent=1, sort_keys=True), "\n".join),
    "array": (json.dumps, lambda texts: "[\n" + ",\n".join(texts) + "\n]"),
}


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def game():
    """The messages of the start of a correct game, from its `new` on."""
    text = (ROOT / "conformance/examples/transcripts/papergames.jsonl").read_text()
    return [json.loads(line) for line in text.splitlines()[2:14]]


@pytest.fixture(scope="module")
def faulty(game):
    return [*game[:-1], {"id": game[-1]["id"], "error": "out of chips"}]


def saved(*lines, name="games.json"):
    texts = (each if isinstance(each, str) else json.dumps(each) for each in lines)
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("\n".join(texts) + "\n", encoding="utf-8")
    return name


def report(*words):
    status = main([words[0], "--json", "report.out", *words[1:]])
    return status, json.loads(Path("report.out").read_text())


def places(result):
    return [(each.kind, each.line) for each in result.unjudged]


def found(result):
    return [(each.rule, each.count) for each in result.failures]


def damages(text):
    """The text cut short at several places, and without each of its brackets in turn."""
    yield from (text[:size] for size in range(2, len(text), len(text) // 5))
    marks = [at for at, char in enumerate(text) if char in "{}[]"]
    yield from (text[:at] + text[at + 1 :] for at in {*marks[:4], *marks[-4:]})


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("place", [0, 3, 6, 11])
def test_a_damaged_message_blames_nobody_and_costs_no_later_game(game, faulty, layout, place):
    write, join = LAYOUTS[layout]
    texts = [write(each) for each in (*game, *faulty)]
    for damaged in damages(texts[place]):
        result = audit(saved(join([*texts[:place], damaged, *texts[place + 1 :]])))
        assert found(result) == [("9.5", 1)], damaged
        first = 1 + (layout == "array") + sum(each.count("\n") + 1 for each in texts[:place])
        assert first <= result.unjudged[0].line <= first + damaged.count("\n"), damaged


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("before", [[], [RIGHT]])
def test_a_damaged_record_blames_nobody_and_costs_no_later_game(layout, before):
    write, join = LAYOUTS[layout]
    later = RIGHT | {"options": {"rounds": 7}}
    for damaged in damages(write(RIGHT)):
        result = audit(saved(join([*map(write, before), damaged, write(later)])))
        assert result.exit_status == 2 and result.unjudged, damaged
        assert result.rule_sets[-1].rounds == 7 and result.rules["6.26"].status == "pass", damaged


def test_what_came_before_the_damage_is_judged(faulty, game):
    assert found(audit(saved(*faulty, '{"id": 9, "op": "mo', *game))) == [("9.5", 1)]
    second = DEAL | {"hands": DEAL["hands"][::-1]}
    longer = WRONG | {"steps": [*WRONG["steps"], second, "1: bet 1", "0: psas", "1: play 7d"]}
    for lines in ([longer], [RIGHT, json.dumps(longer)[:-20], RIGHT]):
        (failure,) = audit(saved(*lines)).failures
        assert failure.count == 1 and "6.26" in (failure.rule, *failure.candidates)


def test_an_expect_before_a_bad_step_is_not_held_against_the_end_of_the_round():
    steps = [*MOVES, {"expect": {"phase": "play"}}, "0: play 8x"]
    result = audit(saved(RIGHT | {"steps": steps}))
    assert (result.exit_status, places(result)) == (2, [("line", 1)])


def test_a_cut_game_whose_options_may_be_lost_is_not_blamed():
    late = {**RIGHT, "steps": [*MOVES, {"expect": {"stacks": [48, 28]}}]}
    late |= {"options": {"ante_chips": 2}}
    text = json.dumps(late)
    result = audit(saved(text, text[: text.index(', "options"')], text))
    assert (result.exit_status, places(result)) == (2, [("game", 2)])


def test_a_stray_line_costs_only_itself(faulty):
    numbered = [each | {"id": at // 2} for at, each in enumerate(faulty)]
    result = audit(saved(*numbered[:4], "saving...", numbered[4], "[INFO] ok", *numbered[5:]))
    assert (found(result), places(result)) == ([("9.5", 1)], [("line", 5), ("line", 7)])


def test_every_bad_line_is_named(game):
    texts = [json.dumps(each) for each in game]
    texts[4], texts[9] = "?", texts[9][:30]
    result = audit(saved(*texts))
    assert places(result) == [("line", 5), ("game", 7), ("line", 10)]
    typo = json.dumps(RIGHT).replace
    result = audit(saved(WRONG, typo("7c 8c", "7x 8c"), RIGHT, typo("7c", "7y")))
    assert places(result) == [("line", 2), ("line", 4), ("line", 4)]
    assert result.exit_status == 1 and "7x" in result.unjudged[0].reason


def test_past_a_thousand_the_rest_is_counted(game, capsys):
    status, told = report("audit", saved(*game, *["?"] * 1200))
    assert (status, len(told["unjudged"]), told["unjudged_counts"]) == (2, 1000, {"line": 1200})
    assert "200 more" in capsys.readouterr().out


def test_where_a_file_ends(game, faulty):
    assert audit(saved(*game[:8])).passed and audit(saved(*game[:9])).passed
    last = json.dumps(game[8])[:-3]
    assert places(result := audit(saved(*game[:8], last))) == [("line", 9)]
    assert result.exit_status == 2 and result.rules["2.1"].status == "pass"
    assert audit(saved(*faulty, last)).exit_status == 1
    assert audit(saved("[", RIGHT, ",", RIGHT)).exit_status == 2


@pytest.mark.parametrize("kind", ["transcript", "records"])
def test_all_that_a_cut_off_gzip_holds_is_judged(game, faulty, kind):
    lines = [*game * 30, *faulty] if kind == "transcript" else [*[RIGHT] * 300, WRONG]
    Path("cut.gz").write_bytes(gzip.compress(Path(saved(*lines)).read_bytes())[:-8])
    result = audit("cut.gz")
    assert (len(result.failures), places(result)) == (1, [("file", None)])


def test_games_that_the_rules_cannot_judge_are_counted_with_their_lines(game):
    nameless = [{key: each[key] for key in each if key != "rules"} for each in game]
    crowd = [
        game[0] | {"players": 11},
        {**game[1], "state": game[1]["state"] | {"stacks": [9] * 11}},
    ]
    cards = {"hands": [["2c"], ["3c"]], "turned": "4c"}  # of another pack
    held = {"phase": "bet", "hands": cards["hands"], "legal": None}
    odd = [*game[:2], game[2] | cards, game[3] | cards | {"state": game[3]["state"] | held}]
    result = audit(saved(*game[2:4], *game, *nameless, *nameless, *crowd, *odd))
    spans = [(each.line, each.last_line) for each in result.unjudged]
    assert spans == [(1, 2), (15, 26), (27, 38), (39, 40), (43, 44)]
    assert (result.exit_status, result.unjudged_counts) == (2, {"game": 5})
    result = audit(
        saved(RIGHT, {"players": 2, "steps": MOVES}, RIGHT | {"players": 12, "steps": []})
    )
    assert (result.exit_status, places(result)) == (2, [("game", 2), ("game", 3)])


@pytest.mark.parametrize(
    ("change", "kind"),
    [
        (lambda new: new["rules"].update(house_rule=["marriage-in-any-suit"]), "game"),
        (lambda new: new["rules"].update(ante_chip=2), "game"),
        (lambda new: new.update(ante_chips=2), "game"),
        (lambda new: new.update(stack=[1, 2]), "game"),
        (lambda new: new["rules"].update(label="mine"), "key"),
    ],
)
def test_a_key_in_a_transcripts_set_up_is_not_dropped(game, faulty, change, kind):
    change(new := copy.deepcopy(faulty[0]))
    result = audit(saved(*game, new, *faulty[1:]))
    assert places(result) == [(kind, 13)]
    assert result.exit_status == (1 if kind == "key" else 2)


def test_a_reply_may_have_unknown_fields(game):
    assert audit(saved(*(each | {"time": 12} for each in game))).passed


@pytest.mark.parametrize(
    "line", ["ante_chips = 2", "ante_chip = 2", "ante = 2", "option = { ante_chips = 2 }"]
)
def test_no_engine_is_blamed_for_a_misplaced_option(line):
    with pytest.raises(InputError, match=line.split()[0]):
        audit(saved(line, TYPED.replace("53, 35", "48, 28"), name="game.toml"))


@pytest.mark.parametrize("line", ["expect = { stacks = [99, 1] }", "date = 2024-05-01"])
def test_another_key_is_named_and_the_game_is_judged(line):
    result = audit(saved(TYPED + line, name="game.toml"))
    assert (result.exit_status, places(result)) == (2, [("key", 8)])
    assert line.split()[0] in result.unjudged[0].reason
    assert audit(saved(TYPED.replace("53, 35", "52, 36") + line)).exit_status == 1


def test_meta_holds_anything():
    meta = {"players": ["Ann", "Bo"], "steps": [{"base": 1}], "op": "x"}
    assert audit(saved({"meta": meta} | RIGHT, RIGHT | {"meta": meta})).passed
    notes = 'meta.notes = """it\'s [ # \nsteps = ["1: pass"] """'
    assert audit(saved(notes, TYPED)).passed
    assert audit(saved(TYPED, "[meta]", 'steps = ["0: pass"]')).passed


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ('"players": 2', '"players": 3, "players": 2', '"players" twice'),
        ('"stacks"', '"stacks": [1, 1], "stacks"', '"stacks" twice'),
        ('"steps"', '"steps": ["0: pass"], "steps"', '"steps" twice'),
        ('"stacks"', '"chips": [1, 1], "stacks"', "chips"),
        ('"turned"', '"dealer": 0, "turned"', "dealer"),
        ("}}]}", "}}]} and then", "and then"),
        ('"1: pass",', '"1: pass", // he folds', "not closed"),
    ],
)
def test_nothing_in_a_record_is_swallowed(right, wrong, words):
    result = audit(saved(RIGHT, json.dumps(RIGHT).replace(right, wrong), RIGHT))
    assert result.exit_status == 2 and {each.line for each in result.unjudged} == {2}
    assert words in result.error


def test_a_rule_set_file_may_not_repeat_a_key():
    rules = saved('{"base": "boxed", "options": {"debt": true}, "options": {}}', name="rules.json")
    with pytest.raises(InputError, match='"options" twice'):
        audit(saved(RIGHT), rules)


@pytest.mark.parametrize(("first", "status"), [(RIGHT, 2), (WRONG, 1)])
def test_every_report_shows_what_was_not_judged(first, status, capsys):
    path = saved(first, "<b>oops</b>")
    assert report("audit", path, "--junit", "r.xml", "--html", "r.html")[0] == status
    (entry,) = json.loads(Path("report.out").read_text())["unjudged"]
    assert (entry["file"], entry["line"]) == (path, 2)
    assert f"NOT JUDGED {path}:2: " in capsys.readouterr().out
    assert f"{path}:2: " in ElementTree.parse("r.xml").find(".//error").text
    assert "&lt;b&gt;oops" in Path("r.html").read_text()


def test_a_file_with_nothing_usable_has_all_its_lines_named():
    status, told = report("audit", saved("one", "two"))
    assert (status, [each["line"] for each in told["unjudged"]]) == (2, [1, 2])


def test_standard_input_and_parts_give_the_same_account(game, faulty, monkeypatch):
    padded = [each | {"log": "x" * 3000} for each in game]
    path = saved(*padded * 40, *game[:5], "?", *game[6:], *padded * 25, *faulty)
    whole, in_parts = audit(path), audit(path, jobs=2)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(Path(path).read_bytes())))
    for result in (whole, in_parts, audit("-")):
        assert (found(result), places(result)) == ([("9.5", 1)], [("line", 486), ("game", 487)])


def test_a_part_may_have_nothing_usable(game):
    padded = [each | {"log": "x" * 3000} for each in game]
    unknown = [padded[0] | {"rules": {"base": "other"}}, *padded[1:]]
    result = audit(saved(*padded, *unknown * 65), jobs=2)
    assert (result.exit_status, result.unjudged_counts) == (2, {"game": 65})


@pytest.mark.parametrize("kind", ["transcript", "records"])
def test_narrate_and_identify_go_on_and_do_not_pass(game, kind, capsys):
    lines = game if kind == "transcript" else [RIGHT]
    path = saved(*lines, '{"id": 1, "ba', *lines)
    assert main(["narrate", path]) == 2
    out, err = capsys.readouterr()
    assert "Game 2" in out and f"{path}:{len(lines) + 1}: " in err
    status, told = report("identify", "--transcript", path)
    assert (status, told["rounds"], told["unjudged"][0]["line"]) == (2, 2, len(lines) + 1)


def test_replay_plays_the_games_behind_a_damaged_one():
    path = saved(json.dumps(RIGHT)[:60], {"players": 2, "steps": MOVES}, WRONG, RIGHT)
    status, told = report("replay", path, *SERVE)
    assert (status, [each["line"] for each in told["unjudged"]]) == (2, [1, 2, 3])
    status, told = report("replay", path, *SERVE, "--misread", "one-chip-from-each-seat")
    assert (status, told["unjudged"][0]["line"]) == (1, 1)


def test_replay_passes_over_no_game_in_a_folder(game):
    saved(TYPED, name="all/good.toml")
    saved('base = "boxed"', name="all/rules.toml")
    saved("# Games", TYPED, name="all/README.md")
    assert report("replay", "all", *SERVE)[0] == 0
    saved(json.dumps(game, indent=2)[:-1], name="all/array.json")
    saved(TYPED.replace("steps", "stpes"), name="all/typo.txt")
    Path("all/cut.toml.gz").write_bytes(gzip.compress(TYPED.encode())[:-4])
    status, told = report("replay", "all", *SERVE)
    named = {Path(each["file"]).name for each in told["unjudged"]}
    assert (status, named) == (2, {"array.json", "typo.txt", "cut.toml.gz"})


def test_a_baseline_does_not_excuse_a_damaged_game():
    words = [
        "check",
        "--rules",
        "boxed",
        "--seed",
        "1",
        "--requests",
        "600",
        "--baseline",
        "b.toml",
    ]
    engine = [*SERVE, "--misread", "one-chip-from-each-seat"]
    assert main([*words, "--write-baseline", *engine]) == 0
    with next(Path("b-games").iterdir()).open("a") as file:
        file.write("<<<<<<< HEAD\n")
    status, told = report(*words, *engine)
    assert (status, told["unjudged_counts"]) == (2, {"line": 1})


def logged(first, second, score):
    return (
        f"GAME {first} {second}\nDEAL {first}: {DEAL['hands'][0]} | {second}: {DEAL['hands'][1]}"
        f" | trump Ah\n{first} bets 2\n{second} folds\n{first} lays 7c\n"
        f"SCORE {second} {88 - score} {first} {score}\n"
    )


@pytest.mark.parametrize(
    ("log", "status"),
    [
        (logged("Mary Ann", "Mary", 53) + logged("dr: no", "Player 2", 53), 0),
        (logged("Mary Ann", "dr:no", 52), 1),
        (logged("A", "B", 53) + "B goes home\n" + logged("A", "B", 53), 2),
        ("welcome\n" + logged("A", "B", 53), 2),
        (logged("A", "B", 53) + "SCORE A many\n" + logged("A", "B", 52), 1),
    ],
    ids=["names", "names and a fault", "strange line", "strange start", "fault behind it"],
)
def test_the_log_recipe_hides_nothing_from_the_audit(log, status):
    recipe = [sys.executable, ROOT / "conformance/examples/recipes/log_to_records.py"]
    Path("out").write_bytes(subprocess.run(recipe, input=log.encode(), capture_output=True).stdout)
    assert audit("out").exit_status == status
