"""The register of ambiguities, read from spec/ambiguities.md, which describes its own form."""

import re
import tomllib
from functools import cache
from string import ascii_lowercase
from typing import Any, Literal

import attrs
import msgspec

from poch_conformance.spec.examples import GameExample, Hand, Options, parse_example
from poch_conformance.spec.rules import ExampleText, SpecError, spec_folder

FILE = "ambiguities.md"
RULING = "ruling"
SOURCES = ("Rulebook", "Mailander", "Pagat", "Others")

_HEADING = re.compile(r"^### (A\d+)\n\n\*\*(.+)\*\*\n", re.MULTILINE)
_GROUP_HEADING = re.compile(r"^## ", re.MULTILINE)
_FIELD_LIST = re.compile(r"^- \w+:\s.*(?:\n(?:- |  ).*)*", re.MULTILINE)
_FIELD = re.compile(r"^- (\w+):(.*(?:\n  .*)*)", re.MULTILINE)
_WITNESS = re.compile(r"^```toml witness\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_OPEN = re.compile(r"Open: `(\w+)`(?:; departs)?\.")
_READING = re.compile(
    r"\((?P<letter>[a-z])\) (?P<text>.+?\.)(?: As in (?P<source>[^`]+?)\.)? (?:"
    r"(?P<ruling>The ruling|Plays as the ruling)"
    r"|Option (?P<option>`\w+ = [\w-]+`(?:, `\w+ = [\w-]+`)*)"
    r"|House rules? (?P<house>`[\w-]+`(?:, `[\w-]+`)*)"
    r"|(?P<own>A reading of your own): .+"
    r"|Not playable(?: \((?P<unplayable>`[\w-]+`)\))?: .+"
    r")\."
)
_REQUIRED = ("Readings", "Ruling", "Status", "Rules")
_OPTIONAL = (*SOURCES, "Departs", "Engines")

EntryStatus = Literal["open", "departs", "judgement", "convention", "settled"]
_STATUSES: dict[str, EntryStatus] = {
    "Departs.": "departs",
    "By judgement.": "judgement",
    "By convention.": "convention",
    "Settled.": "settled",
}
Way = Literal["ruling", "option", "house rule", "own", "not playable"]
_WAYS: dict[str, Way] = {
    "ruling": "ruling",
    "option": "option",
    "house": "house rule",
    "own": "own",
}


@attrs.frozen
class EntryReading:
    """One lettered reading. `names` are the settings (`ties = split`) or the ids that play it."""

    letter: str
    markdown: str  # all of it but the letter
    source: str | None  # whose own words or published rule it follows
    way: Way
    names: tuple[str, ...]


@attrs.frozen
class WitnessOutcome:
    """How a witness ends under one reading. None claims nothing; nor does a pool not named."""

    refused: bool | None = None  # the last step, or the set-up if there is no step
    phase: str | None = None
    turn: int | None = None
    legal: tuple[str, ...] | None = None
    stacks: tuple[int, ...] | None = None
    pools: dict[str, int] | None = None
    winners: tuple[int, ...] | None = None
    dealer: int | None = None  # of the round in play or, between rounds, the next
    cards: tuple[int, ...] | None = None  # how many each seat is due in a deal
    ranks: str | None = None  # of the pack, from the lowest
    order: int | None = None


class HandsWitness(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Two hands at a showdown."""

    base: str
    trump: str
    hands: tuple[Hand, Hand]
    options: Options = msgspec.field(default_factory=dict)


@attrs.frozen
class Witness:
    """A game and its outcome under each reading: `ruling`, `option = value` or a misreading."""

    line: int
    game: GameExample | HandsWitness
    outcomes: dict[str, WitnessOutcome]


@attrs.frozen
class Entry:
    """One ambiguity. The texts are Markdown; `evidence` holds the witnesses and the figures."""

    id: str
    title: str
    line: int
    question: str
    fields: dict[str, str]
    readings: tuple[EntryReading, ...]
    status: EntryStatus
    option: str | None  # None unless the entry is open
    rules: tuple[str, ...]
    evidence: str
    witnesses: tuple[Witness, ...]


@cache
def load_register() -> dict[str, Entry]:
    """Every entry by its id, in the register's order."""
    return parse_register((spec_folder() / FILE).read_text(encoding="utf-8"))


def parse_register(markdown: str) -> dict[str, Entry]:
    """Read the entries. Raises SpecError."""
    entries: dict[str, Entry] = {}
    starts = [match.start() for match in re.finditer(r"^### ", markdown, re.MULTILINE)]
    for start, end in zip(starts, [*starts[1:], len(markdown)], strict=False):
        line = markdown.count("\n", 0, start) + 1
        entry = _parse_entry(_GROUP_HEADING.split(markdown[start:end])[0], line)
        if entries.setdefault(entry.id, entry) is not entry:
            raise SpecError(FILE, line, f"{entry.id} is repeated")
    return entries


def entries_naming(name: str) -> list[tuple[Entry, EntryReading]]:
    """The readings that a misreading's id, or a setting such as `ties = split`, plays."""
    return _by_name().get(name, [])


@cache
def _by_name() -> dict[str, list[tuple[Entry, EntryReading]]]:
    found: dict[str, list[tuple[Entry, EntryReading]]] = {}
    for entry in load_register().values():
        for reading in entry.readings:
            for name in reading.names:
                found.setdefault(name, []).append((entry, reading))
    return found


def parse_setting(text: str) -> tuple[str, str | bool | int]:
    """Read `option = value` as the spec writes it, without quotes."""
    option, _, value = (part.strip() for part in text.partition("="))
    if value in ("true", "false"):
        return option, value == "true"
    return option, int(value) if re.fullmatch(r"[0-9]{1,10}", value) else value


def _parse_entry(markdown: str, line: int) -> Entry:
    heading, listed = _HEADING.match(markdown), _FIELD_LIST.search(markdown)
    if heading is None or listed is None:
        raise SpecError(FILE, line, "expected '### A1', a title in bold, a question and a list")
    written = dict(_FIELD.findall(listed[0]))
    fields = {name: " ".join(text.replace("\n  - ", " ").split()) for name, text in written.items()}
    if unknown := fields.keys() - {*_REQUIRED, *_OPTIONAL}:
        raise SpecError(FILE, line, f"{heading[1]} has the unknown line {min(unknown)!r}")
    if missing := [name for name in _REQUIRED if name not in fields]:
        raise SpecError(FILE, line, f"{heading[1]} has no {missing[0]} line")
    status, opened = fields["Status"], _OPEN.fullmatch(fields["Status"])
    if not opened and status not in _STATUSES:
        wanted = ", ".join(map(repr, _STATUSES))
        raise SpecError(FILE, line, f"expected the status {wanted} or 'Open: `option`.'")
    if ("Departs" in fields) != ("departs" in status.lower()):
        problem = "needs both a Departs line and a status that says so, or neither"
        raise SpecError(FILE, line, f"{heading[1]} {problem}")
    witnesses = tuple(
        _parse_witness(heading[1], match[1], line + markdown.count("\n", 0, match.start()))
        for match in _WITNESS.finditer(markdown)
    )
    if len(witnesses) * 2 != markdown.count("```"):
        raise SpecError(FILE, line, f"{heading[1]} has a malformed witness fence")
    return Entry(
        id=heading[1],
        title=heading[2],
        line=line,
        question=markdown[heading.end() : listed.start()].strip(),
        fields=fields,
        readings=_parse_readings(heading[1], written["Readings"], line),
        status="open" if opened else _STATUSES[status],
        option=opened[1] if opened else None,
        rules=tuple(re.findall(r"\[(\d+\.\d+)\]", fields["Rules"])),
        evidence=markdown[listed.end() :].strip(),
        witnesses=witnesses,
    )


def _parse_readings(entry: str, markdown: str, line: int) -> tuple[EntryReading, ...]:
    before, *items = (" ".join(item.split()) for item in markdown.split("\n  - "))
    if before or len(items) < 2:
        raise SpecError(FILE, line, f"{entry} needs a list of two readings or more")
    readings = []
    for letter, item in zip(ascii_lowercase, items, strict=False):
        found = _READING.fullmatch(item)
        if found is None or found["letter"] != letter:
            raise SpecError(FILE, line, f"{entry}: expected ({letter}), and the way to play it")
        way: Way = next((way for group, way in _WAYS.items() if found[group]), "not playable")
        named = found["option"] or found["house"] or found["unplayable"] or ""
        names = tuple(re.findall(r"`([^`]+)`", named))
        readings.append(EntryReading(letter, item[4:], found["source"], way, names))
    return tuple(readings)


def _parse_witness(entry: str, toml: str, line: int) -> Witness:
    game, marker, outcomes = toml.partition("[outcomes]\n")
    try:
        stated = tomllib.loads(marker + outcomes).get("outcomes", {})
        if len(stated) < 2:
            raise ValueError("expected the [outcomes] of two readings or more")
        read = {reading: _parse_outcome(table) for reading, table in stated.items()}
        if "trump" in (table := tomllib.loads(game)):
            table["hands"] = [hand.split() for hand in msgspec.convert(table["hands"], list[str])]
            return Witness(line, msgspec.convert(table, HandsWitness), read)
    except (ValueError, TypeError, KeyError, msgspec.ValidationError) as error:
        raise SpecError(FILE, line, f"witness of {entry}: {error}") from error
    example = parse_example(ExampleText(entry, "", "", game, FILE, line))
    if not isinstance(example, GameExample):
        raise SpecError(FILE, line, f"witness of {entry}: expected a game or a comparison")
    return Witness(line, example, read)


def _parse_outcome(table: Any) -> WitnessOutcome:
    outcome = msgspec.convert(table, WitnessOutcome)
    if unknown := table.keys() - attrs.fields_dict(WitnessOutcome).keys():
        raise ValueError(f"unknown key {min(unknown)!r}")
    return outcome
