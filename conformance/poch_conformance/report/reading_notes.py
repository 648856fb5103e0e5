"""What the register says of a reading that an engine was found to play."""

from typing import NamedTuple

from poch_conformance.misreadings.misreading import known_misreadings
from poch_conformance.protocol.named_rule_sets import NAMED
from poch_conformance.protocol.rulesets import option_line
from poch_conformance.referee.result import Failure
from poch_conformance.spec.register import (
    Entry,
    EntryStatus,
    entries_naming,
    load_register,
    parse_setting,
)
from poch_ref.options import OPTIONS

_STATUS_TEXTS: dict[EntryStatus, str] = {
    "open": "Careful readers differ on this.",
    "departs": "The spec takes another reading, and departs from a source.",
    "judgement": "The source can be read in more than one way.",
    "convention": "No source decides this; the spec's ruling is a convention.",
    "settled": "The spec has settled on another reading.",
}


class ReadingNote(NamedTuple):
    """`literal_source` is whose own words, or published rule, the reading follows."""

    entry: str
    title: str
    status: EntryStatus
    literal_source: str | None
    named_rule_set: str | None  # one that plays the reading


def reading_lines(failure: Failure) -> list[str]:
    """At most two lines: whose words the engine follows, which rule set does too, where to look."""
    if (note := note_on(failure)) is None:
        return []
    if note.literal_source:
        departs = "; the spec departs from them" * (note.status == "departs")
        verdict = f"The engine follows the words of {note.literal_source}{departs}."
    else:
        verdict = f"{note.title} {_STATUS_TEXTS[note.status]}"
    named = f"`--rules {note.named_rule_set}` plays this reading. " if note.named_rule_set else ""
    return [verdict, f"{named}See `poch explain {note.entry}`."]


def note_on(failure: Failure) -> ReadingNote | None:
    """The entry for what explains this failure. A source's own words come first."""
    readings = [failure.house_rule, failure.option]
    base = failure.rule_set.base if failure.rule_set else None
    notes = [note for each in readings if each and (note := reading_note(each, base))]
    return min(notes, key=lambda note: note.literal_source is None, default=None)


def reading_note(reading: str, base: str | None = None) -> ReadingNote | None:
    """The entry for a misreading's id or a line such as `ties = "split"`, if there is one."""
    found = _for_setting(reading) if "=" in reading else _for_misreading(reading)
    if not found:
        return None
    entry, source = found[0]
    return ReadingNote(entry.id, entry.title, entry.status, source, _named_with(reading, base))


def _named_with(reading: str, base: str | None) -> str | None:
    """Only a rule set on the same base, since one on another is a different game."""
    for named in NAMED:
        settings = (option_line(*each) for each in named.table.get("options", {}).items())
        declared = (*named.table.get("house_rules", ()), *settings)
        if named.table["base"] == base and reading in declared:
            return named.names[0]
    return None


def _for_misreading(name: str) -> list[tuple[Entry, str | None]]:
    """First the entries that are about its own rule."""
    found = [(entry, reading.source) for entry, reading in entries_naming(name)]
    return sorted(found, key=lambda each: known_misreadings()[name].rule not in each[0].rules)


def _for_setting(line: str) -> list[tuple[Entry, str | None]]:
    """Only the option's own entries. They show a few numbers, which stand for any."""
    setting = line.replace('"', "")
    option, value = parse_setting(setting)
    named = [(e, reading.source) for e, reading in entries_naming(setting) if e.option == option]
    if named or OPTIONS.get(option) is not int or type(value) is not int:
        return named
    return [(entry, None) for entry in load_register().values() if entry.option == option]
