"""What `poch explain` prints for a rule, an entry, an option, a name or a question."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import NoReturn

from poch_conformance.errors import InputError
from poch_conformance.misreadings.house_rules import declarable, why_no_house_rule
from poch_conformance.misreadings.misreading import Misreading, known_misreadings
from poch_conformance.misreadings.pairs import clash
from poch_conformance.misreadings.played_rules import all_readings_in, with_house_rules
from poch_conformance.protocol.named_rule_sets import BY_NAME, NAMED, Named
from poch_conformance.protocol.rulesets import (
    changed_options,
    option_line,
    rules_from_table,
    rules_to_toml,
    settings_of,
)
from poch_conformance.readings.public_decisions import PUBLIC_DECISIONS, decisions_of
from poch_conformance.report.answers import write_answers
from poch_conformance.report.background import find_background, find_section, write_background
from poch_conformance.report.commentary import Line
from poch_conformance.report.console import Console
from poch_conformance.report.decisions_page import decision_markdown, decisions_page
from poch_conformance.report.glossary import Term, fold, load_glossary
from poch_conformance.report.house_rule_list import write_house_rules
from poch_conformance.report.prose import (
    plain,
    write_code,
    write_fact,
    write_heading,
    write_markdown,
    write_table,
)
from poch_conformance.report.rulebook import rules_in_force, write_rule
from poch_conformance.report.search import search
from poch_conformance.report.words import listed
from poch_conformance.spec.citations import citations
from poch_conformance.spec.register import Entry, entries_naming, load_register, parse_setting
from poch_conformance.spec.rules import Rule, load_chapters, spec_rules
from poch_conformance.text import did_you_mean, printable
from poch_ref import RuleSet
from poch_ref.options import BASES, LEAST, OPTIONS

Value = str | bool | int

_ZERO_MEANS = {"start_chips": "the base's own", "max_stake": "no limit", "rounds": "no limit"}
_NAMED_RULE_SETS = "1.15"


def explain(console: Console, what: str, rules: RuleSet | None = None) -> None:
    """Print the answer, or raise `InputError` with what may have been meant.

    `rules` is the game that a search favours, and that the house rules are listed for.
    """
    query = re.sub(r"^(rule|chapter|entry) +(?=a?[0-9])", "", what.strip().lower())
    name = re.sub(r"[- ]", "_", query.partition("=")[0].strip())
    name = re.sub(r"^variation[_#]*(?=[0-9])", "variation_", name)
    numbered = re.fullmatch(r"([0-9]{1,9})(\.[0-9]+)?\.?", query)
    if numbered and not _is_a_word(query):
        _explain_number(console, int(numbered[1]), query.rstrip("."))
    elif re.fullmatch(r"a[0-9]+", query):
        _write_entry(console, _entry(query.upper()))
    elif "=" in query and (name in OPTIONS or len(query.partition("=")[0].split()) < 2):
        _write_option(console, *_setting(name, query.partition("=")[2]))
    elif name in OPTIONS:
        _write_terms(console, _terms(query))
        _write_option(console, name)
    elif fold(query) in ("rule set", "ruleset", "named rule set", "variation"):
        _write_terms(console, _terms("rule set"))
        _write_rule_sets(console)
    elif listing := re.fullmatch(r"house[-_\s]+rules?\b[\s:,.?]*(.*)", query, re.DOTALL):
        _write_terms(console, [] if listing[1] else _terms("house rule"))
        write_house_rules(console, listing[1], rules)
    elif fold(query) == "decision":
        for heading, markdown in decisions_page():
            write_heading(console, heading)
            write_markdown(console, markdown)
    elif name in PUBLIC_DECISIONS:
        write_markdown(console, decision_markdown([PUBLIC_DECISIONS[name]]))
    elif (slug := name.replace("_", "-")) in BY_NAME or slug in known_misreadings():
        _explain_name(console, slug)
    elif section := find_section(query):
        write_background(console, section)
    else:
        _explain_words(console, query, rules)


def _is_a_word(number: str) -> bool:
    """31 is a play-out and 1441 a year, and neither is a chapter."""
    return number.isdigit() and bool(_terms(number) or (number[3:] and find_background(number)))


def _explain_number(console: Console, chapter_number: int, number: str) -> None:
    chapters = {chapter.number: chapter for chapter in load_chapters()}
    if (chapter := chapters.get(chapter_number)) is None:
        raise InputError(f"there is no chapter {chapter_number}: they are 1 to {max(chapters)}.")
    if "." not in number:
        write_heading(console, f"Chapter {chapter.number}: {chapter.title}")
        write_markdown(console, chapter.intro)
        _write_list(console, "rules", chapter.rules)
    elif number in spec_rules():
        _write_whole_rule(console, spec_rules()[number])
    else:
        span = f"{chapter.rules[0].number} to {chapter.rules[-1].number}"
        problem = f"there is no rule {printable(number, 20)}"
        raise InputError(f"{problem}: chapter {chapter.number} ({chapter.title}) has {span}.")


def _entry(name: str) -> Entry:
    if name not in (register := load_register()):
        raise InputError(f"there is no entry {printable(name, 20)}: see A1 to A{len(register)}.")
    return register[name]


def _setting(option: str, written: str) -> tuple[str, Value]:
    if (values := OPTIONS.get(option)) is None:
        hint = did_you_mean(option, OPTIONS) or f" The options are {', '.join(OPTIONS)}."
        raise InputError(f'there is no option "{printable(option, 40)}".{hint}')
    written = written.strip(" \"'")
    _, value = parse_setting(f"{option} = {written}")
    least = LEAST.get(option, 0)
    is_number = type(value) is int and value >= least
    if written in _values(option) if isinstance(values, tuple) else is_number:
        return option, value
    wanted = listed(_values(option), "or") or f"a whole number from {least} up"
    hint = did_you_mean(written, _values(option))
    raise InputError(f'{option} is {wanted}, not "{printable(written, 40)}".{hint}')


def _values(option: str) -> list[str]:
    """An option's values as they are typed; none if it takes a number."""
    values = OPTIONS[option]
    return [str(value).lower() for value in values] if isinstance(values, tuple) else []


def _numbers(option: str) -> str:
    if option in LEAST:
        return f"a whole number, {LEAST[option]} or more"
    return f"a whole number; 0 for {_ZERO_MEANS.get(option, 'none')}"


def _write_whole_rule(console: Console, rule: Rule) -> None:
    write_rule(console, rule)
    _write_list(console, "doubts", (load_register()[name] for name in rule.doubts))
    cited = citations().get(rule.number, [])
    console.fact("reference", [Line(f"{each.place} {each.function}", "") for each in cited])
    decisions = (f"{e.name}({e.arguments}): {e.question}" for e in decisions_of(rule.number))
    console.fact("decisions", [Line(each) for each in decisions])
    write_fact(console, "spec", f"spec/{rule.file}:{rule.line}")
    console.write()
    for example in rule.examples:
        console.paragraph(f"Example {example.name}", "bold")
        write_markdown(console, example.caption)
        write_code(console, example.toml)
        console.write()


def _write_entry(console: Console, entry: Entry) -> None:
    write_heading(console, f"{entry.id} {entry.title}")
    write_markdown(console, entry.question)
    for label, text in entry.fields.items():
        if label == "Readings":
            lines = (Line(f"({r.letter}) {plain(r.markdown)}", "") for r in entry.readings)
            console.fact("readings", lines)
        elif label != "Rules":
            write_fact(console, label.lower(), text)
    _write_list(console, "rules", (spec_rules()[number] for number in entry.rules))
    console.write()
    write_markdown(console, entry.evidence)


def _write_option(console: Console, option: str, value: Value | None = None) -> None:
    """The option and its entry; with a value, also the rules that are for that value."""
    chosen = "" if value is None else f" = {str(value).lower()}"
    write_heading(console, f"Option {option}{chosen}")
    write_fact(console, "values", ", ".join(_values(option)) or _numbers(option))
    for base, rules in BASES.items():
        write_fact(console, base, str(settings_of(rules)[option]).lower())
    console.write()
    for rule in [] if value is None else _rules_for(option, value):
        write_rule(console, rule)
        console.write()
    for entry in load_register().values():
        if entry.option == option:
            _write_entry(console, entry)


def _rules_for(option: str, value: Value) -> list[Rule]:
    """The rules that the option decides or its entries touch, unless this value rules them out."""
    entries = (entry for entry in load_register().values() if entry.option == option)
    numbers = {number for entry in entries for number in entry.rules}
    return [
        rule
        for rule in spec_rules().values()
        if (rule.number in numbers or _always_asks(rule, option))
        and any(
            all(each.holds({option: value}) for each in group if each.option == option)
            for group in rule.applies.alternatives
        )
    ]


def _always_asks(rule: Rule, option: str) -> bool:
    return all(any(each.option == option for each in group) for group in rule.applies.alternatives)


def _write_rule_sets(console: Console) -> None:
    write_heading(console, f"Named rule sets ({_NAMED_RULE_SETS})")
    console.paragraph(
        "Give a name to `--rules`, or as the `base` of a rule-set file. "
        "`poch explain NAME` shows what it stands for."
    )
    console.write()
    rows = [[base, f"The base {base} (1.11)"] for base in BASES]
    rows += [[", ".join(each.names), each.about] for each in NAMED]
    write_table(console, [["name", "what it is"], *rows])


def _explain_name(console: Console, name: str) -> None:
    """A named rule set or a misreading, then any value or example that has the same name."""
    if name in BY_NAME:
        _write_named(console, BY_NAME[name])
    else:
        _write_misreading(console, known_misreadings()[name])
    for option in OPTIONS:
        if name in _values(option):
            _write_option(console, option, name)
    for rule in spec_rules().values():
        if any(name == example.name for example in rule.examples):
            _write_whole_rule(console, rule)


def _write_named(console: Console, named: Named) -> None:
    rules = rules_from_table(named.table)
    options, readings = changed_options(rules), all_readings_in(rules)
    write_heading(console, f"Rule set {', '.join(named.names)}")
    write_markdown(console, f"{named.about}.")
    write_fact(console, "base", rules.base)
    console.fact("options", [Line(option_line(*each), "") for each in options.items()])
    console.fact("house rules", [Line(f"{each.id}: {each.claim}", each.rule) for each in readings])
    found = [pair for each in readings for pair in entries_naming(each.id)]
    for option, value in options.items():
        setting = f"{option} = {str(value).lower()}"
        found += [pair for pair in entries_naming(setting) if pair[0].option == option]
    entries = {entry.id: entry for entry, _ in found}.values()
    usual = rules_in_force(BASES[rules.base])
    own = [rule for rule in rules_in_force(rules) if rule not in usual]
    touched = {number for entry in entries for number in entry.rules}
    _write_list(
        console, "rules", (r for r in rules_in_force(rules) if r in own or r.number in touched)
    )
    _write_list(console, "register", entries)
    _write_file(console, "As a rule-set file:", rules)
    for rule in own:
        write_rule(console, rule)
        console.write()


def _write_misreading(console: Console, reading: Misreading) -> None:
    refusal, rule = why_no_house_rule(reading.id), spec_rules()[reading.rule]
    write_heading(console, f"{'Misreading' if refusal else 'House rule'} {reading.id}")
    write_markdown(console, reading.claim)
    write_fact(console, "in place of", f"{rule.number} {rule.title}: {rule.summary}")
    for entry, each in entries_naming(reading.id):
        source = f", as in {each.source}" if each.source else ""
        write_fact(
            console, "register", f"{entry.id} {entry.title} Reading ({each.letter}){source}."
        )
    if refusal:
        write_fact(console, "refused", refusal)
        console.write()
        return
    write_fact(console, "applies", str(rule.applies))
    write_fact(
        console,
        "not with",
        ", ".join(e.id for e in declarable() if e is not reading and clash(e, reading)),
    )
    write_fact(console, "declare", option_line("house_rules", [reading.id]))
    _write_file(
        console,
        "A rule-set file under which it shows:",
        with_house_rules(reading.rules, [reading.id]),
    )


def _write_file(console: Console, caption: str, rules: RuleSet) -> None:
    console.write()
    write_markdown(console, caption)
    write_code(console, rules_to_toml(rules))
    console.write()


def _terms(words: str) -> list[Term]:
    return [term for term in load_glossary() if fold(words) in map(fold, term.names)]


def _write_terms(console: Console, terms: Sequence[Term]) -> None:
    for term in terms:
        write_heading(console, f"{term.english}: {term.meaning}")
        write_fact(console, "in sources", term.in_sources)
        write_fact(console, "also", term.also)
        write_fact(console, "German", term.german)
        write_fact(console, "French", term.french)
        write_fact(console, "see", term.place)
        console.write()


def _explain_words(console: Console, words: str, rules: RuleSet | None) -> None:
    """The glossary's terms with their rules in full, then the best matches of a search."""
    terms, every_rule = _terms(words), spec_rules().values()
    settings = [(option, words) for option in OPTIONS if words in _values(option)]
    # A value as it is spelled comes before a term that is only its singular: `stops`, not "stop".
    if len(settings) == 1 and not any(words in map(str.lower, term.names) for term in terms):
        write_background(console, find_background(words, known_term=True))
        return _write_option(console, *settings[0])
    defining = [
        rule
        for rule in every_rule
        if any(rule.number in term.rules for term in terms)
        or any(words == example.name for example in rule.examples)
    ]
    background = find_background(words, known_term=bool(terms))
    answered = bool(terms or defining or background)
    if not answered and _is_a_mistyped_name(words):
        _refuse(words)
    shown = {rule.number for rule in defining}
    is_an_example = defining and not terms
    pages = [] if is_an_example else [e for e in search(words, rules) if e.name not in shown]
    if not (answered or settings or pages):
        _refuse(words)
    _write_terms(console, terms)
    write_background(console, background)
    for rule in defining:
        _write_whole_rule(console, rule)
    if settings or pages:
        heading = "See also" if answered else f'Best matches for "{printable(words, 80)}"'
        write_heading(console, heading)
        console.fact("options", [Line(f"{option} = {words}", "") for option, _ in settings])
    if pages:
        write_answers(console, pages, rules)
    return None


def _is_a_mistyped_name(words: str) -> bool:
    """An id is made of ordinary words, for which a search would find something else."""
    names = [*BY_NAME, *known_misreadings()]
    return bool(
        re.fullmatch(r"\w+(-\w+)+", words) and get_close_matches(words[:100], names, 1, 0.9)
    )


def _write_list(console: Console, label: str, items: Iterable[Rule | Entry]) -> None:
    names = (f"{each.number if isinstance(each, Rule) else each.id} {each.title}" for each in items)
    console.fact(label, [Line(name, "") for name in names])


def _refuse(words: str) -> NoReturn:
    known = {
        *OPTIONS,
        *BY_NAME,
        *known_misreadings(),
        *(value for option in OPTIONS for value in _values(option)),
        *(name.lower() for term in load_glossary() for name in term.names),
        *(w for rule in spec_rules().values() for w in re.findall(r"\w{4,}", rule.title.lower())),
    }
    near = listed((f'"{word}"' for word in get_close_matches(words[:100], known, cutoff=0.7)), "or")
    others = "Try a rule (5.12), an entry (A1), an option, or a question in English."
    hint = f"Did you mean {near}?" if near else others
    raise InputError(f'nothing in the spec matches "{printable(words, 40)}". {hint}')
