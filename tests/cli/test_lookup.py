"""`poch explain` and `poch spec`."""

import io
import re
import sys

import pytest

from poch_conformance.cli import explain, spec
from poch_conformance.errors import InputError
from poch_conformance.misreadings.house_rules import declarable
from poch_conformance.protocol.named_rule_sets import NAMED
from poch_conformance.protocol.rulesets import read_rule_set, rules_to_toml, settings_of
from poch_conformance.report.glossary import load_glossary
from poch_conformance.report.prose import plain
from poch_conformance.report.spec_page import to_spec_html
from poch_conformance.spec.citations import citations
from poch_conformance.spec.register import load_register
from poch_conformance.spec.rules import spec_rules
from poch_ref.options import BASES, OPTIONS
from support.commands import run_module


@pytest.fixture
def say(capsys):
    def output(module, *words):
        assert run_module(module, *words) == 0
        return capsys.readouterr().out

    return output


@pytest.fixture
def rule_file(tmp_path):
    path = tmp_path / "rules.toml"
    path.write_text('base = "modern"\n[options]\ndebt = true\nrounds = 5\n')
    return path


def flat(text):
    return " ".join(text.split())


def numbers(text):
    """The rules that are printed in full."""
    return re.findall(r"^(\d\.\d+) ", text, re.MULTILINE)


def test_every_rule_is_explained_with_its_source_examples_doubts_and_code(say):
    for number, rule in spec_rules().items():
        text = say(explain, number)
        assert text.startswith(f"{number} {rule.title}\n")
        wanted = [
            plain(rule.text.partition("\n\n")[0]),
            plain(rule.source),
            plain(rule.departs or ""),
            *(flat(example.toml) for example in rule.examples),
            *(f"{name} {load_register()[name].title}" for name in rule.doubts),
            *(citation.place for citation in citations().get(number, [])),
        ]
        assert [each for each in wanted if each not in flat(text)] == []


def test_every_entry_is_explained_with_its_ruling_rules_and_witnesses(say):
    for name, entry in load_register().items():
        text = flat(say(explain, name))
        assert text.startswith(f"{name} {entry.title}")
        assert plain(entry.fields["Ruling"]) in text
        assert all(f"{number} {spec_rules()[number].title}" in text for number in entry.rules)
        assert text.count("[outcomes]") == len(entry.witnesses)
        assert "](" not in text


def test_every_option_and_value_leads_to_its_entry(say):
    for option, values in OPTIONS.items():
        entry = next(each for each in load_register().values() if each.option == option)
        assert f"\n{entry.id} {entry.title}\n" in say(explain, option)
        for value in values if isinstance(values, tuple) else (1, 3):
            text = say(explain, f"{option}={value}")
            assert text.startswith(f"Option {option} = {str(value).lower()}\n")
            assert f"\n{entry.id} " in text


def test_a_value_shows_its_own_rules_and_not_those_of_the_others(say):
    assert numbers(say(explain, "betting=one-lap")) == ["5.7", "5.12", "5.13"]
    assert numbers(say(explain, "ties=split")) == ["4.10", "4.11", "4.12"]


def test_a_value_comes_before_the_term_of_which_it_is_the_plural(say):
    assert numbers(say(explain, "stops")) == ["6.17", "6.18", "6.21", "6.22", "6.23", "6.25"]
    assert say(explain, "stop").startswith("stop: the end of a run")


@pytest.mark.parametrize(
    ("words", "same"),
    [
        (["rule", "5.12."], "5.12"),
        ([" a3 "], "A3"),
        (["Short-Stack"], "short_stack"),
        (["ties", "=", '"split"'], "ties=split"),
        (["side-pots"], "short_stack=side-pots"),
        (["dealer-raise-ends-the-lap"], "5.12"),
        (["chapter", "4"], "4"),
        (["Variation", "7"], "variation-7"),
        (["variation7"], "variation-7"),
        (["history"], "History and names"),
        (["sources"], "works cited"),
        (["variations"], "rule sets"),
        (["house_rules"], "house rules"),
        (["marriage_in_any_suit"], "marriage-in-any-suit"),
    ],
)
def test_other_spellings_give_the_same_answer(say, words, same):
    assert say(explain, *words) == say(explain, same)


@pytest.mark.parametrize(
    ("word", "rule"),
    [
        ("Vorhand", "1.10"),
        ("König", "1.5"),
        ("koenig", "1.5"),
        ("Braut", "3.3"),
        ("Séquence", "3.4"),
        ("le mains", "3.2"),
        ("Herz", "1.3"),
        ("Gruen", "1.3"),
        ("coeur", "1.3"),
        ("compartments", "1.6"),
        ("plate", "1.6"),
        ("dress the board", "2.1"),
        ("outbid", "5.10"),
        ("kicker", "4.7"),
        ("side pots", "5.25"),
        ("31", "6.13"),
    ],
)
def test_a_term_in_any_language_or_use_leads_to_its_rule(say, word, rule):
    assert rule in numbers(say(explain, word))


def test_every_name_in_the_glossary_is_known(say):
    assert len(load_glossary()) > 40
    for term in load_glossary():
        for name in term.names:
            assert f"{term.english}: {term.meaning}" in flat(say(explain, name))


@pytest.mark.parametrize(
    ("word", "told"),
    [
        ("vying", "betting: the second part of a round"),
        ("Strasburg", "in 1441"),
        ("1441", "Strasburg"),
        ("Bockspiel", "has also been called"),
        ("Braut", "means bride"),
        ("Cluny", "nine pools in a ring"),
        ("Parlett", "Oxford University Press"),
        ("glossary", "kicker"),
    ],
)
def test_the_sources_own_words_and_names_are_explained(say, word, told):
    assert told in flat(say(explain, word))


def test_a_common_term_does_not_bring_up_the_history(say):
    assert "History and names" not in say(explain, "pool")


def test_a_misreading_leads_to_its_entry(say):
    assert "Does a marriage pay on top" in say(explain, "marriage-replaces-king-and-queen")


@pytest.mark.parametrize(
    ("option", "values"),
    [
        ("ante_chips", "a whole number, 1 or more"),
        ("card_payment", "a whole number; 0 for none"),
        ("start_chips", "a whole number; 0 for the base's own"),
        ("rounds", "a whole number; 0 for no limit"),
    ],
)
def test_a_number_says_what_it_may_be_as_the_spec_does(say, option, values):
    assert f"values {values} boxed" in flat(say(explain, option))
    assert f"| `{option}` | {values} |" in spec_rules()["1.11"].text


def test_every_named_rule_set_is_listed_and_explained_with_its_file(say):
    listing = flat(say(explain, "rule", "sets"))
    for named in NAMED:
        for name in named.names:
            text = flat(say(explain, name))
            assert name in listing
            assert named.about in text
            assert flat(rules_to_toml(read_rule_set(name))) in text
            assert re.search(r" rules \d\.\d+ .* register A\d+ ", text), name


def test_a_variation_shows_the_rules_that_it_brings(say):
    assert {"6.19", "6.20"} <= set(numbers(say(explain, "variation-7")))
    assert "6.13" not in numbers(say(explain, "variation-7"))


def test_a_name_that_is_also_a_value_or_an_example_shows_both(say):
    text = say(explain, "any-run")
    assert text.startswith("Rule set variation-8, any-run\n")
    assert "\nOption sequence = any-run\n" in text
    assert "Example cluny-board" in say(explain, "cluny-board")


def listed_ids(text):
    return re.findall(r"^    ([\w-]+)$", text, re.MULTILINE)


def test_the_house_rules_are_counted_by_chapter(say):
    text = say(explain, "house", "rules")
    counts = re.findall(r"^  \d \D+ (\d+)$", text, re.MULTILINE)
    assert sum(map(int, counts)) == len(declarable())
    assert len(text.splitlines()) < 35


def test_all_the_house_rules_are_listed_by_rule(say):
    text = say(explain, "house", "rules", "all")
    assert listed_ids(text) == [each.id for each in declarable()]
    assert "For 3.3 Marriage" in text


def test_the_house_rules_are_narrowed_by_words_numbers_and_game(say):
    def ids(*words):
        return set(listed_ids(say(explain, "house", "rules", *words)))

    assert ids("4.9") == {each.id for each in declarable() if each.rule == "4.9"}
    assert ids("4") == {each.id for each in declarable() if each.rule.startswith("4.")}
    assert "last-tied-seat-wins" in ids("tie") == ids("for", "ties")
    assert "marriage-in-any-suit" not in ids("tie")
    assert ids("5", "tie") == ids("5") & ids("tie")
    assert ids("tie", "trump") == ids("tie") & ids("trump")
    assert "only-one-side-card" in ids("kicker") - ids("all", "--rules", "boxed")


def test_a_house_rule_is_explained_with_the_line_that_declares_it(say):
    text = flat(say(explain, "call-matches-the-opening-bet"))
    assert "in place of 5.9 Calling" in text
    assert "A28 What does it cost to hold, or to outbid? Reading (b), as in the boxed" in text
    assert 'declare house_rules = ["call-matches-the-opening-bet"]' in text


def test_a_misreading_that_is_no_game_says_why_it_cannot_be_declared(say):
    text = flat(say(explain, "odd-chips-vanish"))
    assert "cannot be a house rule: it breaks the law 8.1" in text
    assert "house_rules" not in text


@pytest.mark.parametrize(
    ("what", "message"),
    [
        ("5.99", r"no rule 5.99: chapter 5 \(Betting\) has 5.1 to 5.35"),
        ("12.1", "no chapter 12"),
        ("A999", "no entry A999: see A1 to A"),
        ("marrige", 'Did you mean "marriage"'),
        ("walkovr", 'Did you mean "walkover"'),
        ("tiez=split", 'no option "tiez". Did you mean "ties"'),
        ("ties=splitt", 'ties is eldest or split, not "splitt". Did you mean "split"'),
        ("rounds=-1", "rounds is a whole number"),
        ("rounds=true", "rounds is a whole number"),
        ("ante_chips=0", "ante_chips is a whole number from 1 up"),
        ("variation-11", 'Did you mean "variation-1"'),
        ("marriage-in-any-suite", 'Did you mean "marriage-in-any-suit"'),
        ("debt=1", "debt is false or true"),
        ("", "Try a rule"),
        ("house rules zzz", 'no house rule matches "zzz"'),
        ("house rules *", "no house rule matches"),
        ("\x1b[2Jzzz", r'matches "\\x1b\[2jzzz"'),
        ("9" * 5000, "nothing in the spec matches"),
    ],
    ids=lambda text: text[:20],
)
def test_a_miss_says_what_may_have_been_meant(capsys, what, message):
    with pytest.raises(InputError, match=message):
        run_module(explain, what)
    assert capsys.readouterr().out == ""


def test_the_rulebook_has_exactly_the_rules_that_apply(say, rule_file):
    assert numbers(say(spec)) == list(spec_rules())
    for name in (*BASES, rule_file):
        settings = settings_of(read_rule_set(name))
        applying = [number for number, rule in spec_rules().items() if rule.applies_to(settings)]
        on_choosing = ("1.12", "1.14", "1.15")
        assert numbers(say(spec, "--rules", name)) == [n for n in applying if n not in on_choosing]


@pytest.mark.parametrize(
    ("words", "base", "other"),
    [
        ("It may pass instead", "modern", "boxed"),
        ("has the last word may not pass", "historic", "boxed"),
        ("they are the 6, 7 and 8", "variation-9", "boxed"),
        ("cluny ace, king", "variation-10", "historic"),
        ("The pack of 32 has 7 to king", "modern", "historic"),
    ],
)
def test_the_rulebook_has_only_the_parts_of_a_rule_that_apply(say, words, base, other):
    assert words in flat(say(spec, "--rules", base))
    assert words not in flat(say(spec, "--rules", other))


def test_the_rulebook_states_a_house_rule_under_its_rule(say):
    text = say(spec, "--rules", "boxed-to-the-letter")
    assert "1.14" in numbers(text)
    assert "matches the opening bet" in flat(text.partition("\n5.9 ")[2].partition("\n5.10 ")[0])


def test_the_short_page_needs_a_rule_set_and_is_no_web_page(say, capsys):
    assert say(spec, "--short", "--rules", "variation-7").startswith("How to play Poch: historic")
    with pytest.raises(InputError, match="add --rules boxed, historic or modern"):
        run_module(spec, "--short")
    with pytest.raises(SystemExit):
        run_module(spec, "--short", "--rules", "boxed", "--html", "-")
    assert "not allowed with" in capsys.readouterr().err


def test_the_rulebook_follows_a_changed_option(say, rule_file):
    usual, changed = (set(numbers(say(spec, "--rules", name))) for name in ("modern", rule_file))
    assert changed - usual == {"7.1", "7.7"}
    assert {"5.21", "6.28", "7.3"} <= usual - changed
    assert "debt true (changed)" in flat(say(spec, "--rules", rule_file))


def test_the_rulebook_fits_its_width(say):
    prose = [line for line in say(spec).splitlines() if not line.startswith("    ")]
    assert 90 < max(map(len, prose)) <= 100


def test_the_rulebook_can_be_written_to_an_ascii_stream(monkeypatch):
    stream = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    monkeypatch.setattr(sys, "stdout", stream)
    assert run_module(spec) == 0
    stream.seek(0)
    assert numbers(stream.read()) == list(spec_rules())


def test_the_page_is_written_for_the_rule_set(say, tmp_path):
    page = tmp_path / "spec.html"
    assert say(spec, "--rules", "boxed", "--html", page) == ""
    text = page.read_text(encoding="utf-8")
    assert text == to_spec_html(BASES["boxed"])
    assert say(spec, "--rules", "boxed", "--html", "-") == text
    assert all(f'id="{name.lower()}"' in text for name in load_register())


def test_the_page_never_replaces_the_rule_set_file(rule_file):
    before = rule_file.read_text()
    with pytest.raises(InputError, match=r"--html would replace .*, which this run reads"):
        run_module(spec, "--rules", rule_file, "--html", rule_file)
    assert rule_file.read_text() == before


def test_an_unknown_rule_set_is_refused():
    with pytest.raises(InputError, match='Did you mean "modern"'):
        run_module(spec, "--rules", "modren")
