"""Saved failures: transcripts whose first request carries a note of what they show."""

import hashlib
import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import attrs
import msgspec

from poch_conformance.diagnosis.blame import blame
from poch_conformance.diagnosis.finding import Finding
from poch_conformance.diagnosis.naming import named
from poch_conformance.diagnosis.repairs import suspects_of
from poch_conformance.errors import InputError
from poch_conformance.files import FilePath, place
from poch_conformance.misreadings.misreading import known_misreadings
from poch_conformance.misreadings.played_rules import differences_between, with_misreadings
from poch_conformance.privacy.twins import RULE as PRIVACY
from poch_conformance.properties.own_laws import OwnLaws
from poch_conformance.protocol.codec import encode_reply, encode_request
from poch_conformance.protocol.messages import Exchange, State
from poch_conformance.protocol.transcript import read_note, write_transcript
from poch_conformance.referee.evidence import Evidence
from poch_conformance.referee.referee import Referee
from poch_conformance.referee.result import Failure
from poch_conformance.spec.rules import is_number, spec_rules
from poch_conformance.text import printable
from poch_conformance.version import SPEC_VERSION
from poch_ref import RuleSet
from poch_ref.options import OPTIONS

NOTE_FORMAT = 1
PINS_ENDING = ".pinned.jsonl.gz"


class Note(msgspec.Struct, omit_defaults=True):
    """`rule` is the one that was blamed; `sample` holds the counts of a shuffle's failure."""

    format: int
    spec: str = ""
    rule: str | None = None
    message: str = ""
    sample: dict[str, Any] | None = None
    repeatable: bool | None = True
    options: dict[str, Any] = {}  # these two: the other differences behind which the fault lay
    misreadings: list[str] = []

    def judged_by(self, rules: RuleSet) -> RuleSet:
        misreadings = (known_misreadings()[each] for each in self.misreadings)
        return with_misreadings(attrs.evolve(rules, **self.options), misreadings)


def save(failure: Failure, folder: FilePath) -> Failure:
    sample = dict(failure.sample) if failure.sample else None
    note = Note(
        NOTE_FORMAT, SPEC_VERSION, failure.rule, failure.message, sample, failure.repeatable
    )
    return attrs.evolve(failure, transcript=_write(failure, failure.game, note, folder, ".jsonl"))


def save_pins(failure: Failure, games: Sequence[Exchange], folder: FilePath) -> str:
    return _write(failure, games, Note(NOTE_FORMAT, SPEC_VERSION), folder, PINS_ENDING)


def _write(
    failure: Failure, exchanges: Sequence[Exchange], note: Note, folder: FilePath, ending: str
) -> str:
    """The name has a digest of the game, so that no other saved game is ever replaced."""
    digest = hashlib.sha256()
    for request, reply, _ in exchanges:
        digest.update(encode_request(msgspec.structs.replace(request, id=0)))
        digest.update(encode_reply(0, reply) if isinstance(reply, State) else b"")
    name = failure.rule if is_number(failure.rule) else re.sub(r"[^a-zA-Z0-9]", "-", failure.rule)
    digest.update(b"" if name == failure.rule else failure.rule.encode())
    if failure.law_file or failure.rule == PRIVACY:  # one game may show several of these
        digest.update(min(failure.marks, default="").encode("utf-8", "replace"))
    path = Path(folder).resolve() / f"{name}-{digest.hexdigest()[:8]}{ending}"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{place(folder)}: cannot make this folder: {error.strerror}.") from None
    if failure.judged_by and failure.rule_set:
        names = differences_between(failure.rule_set, failure.judged_by)
        note.options = {name: getattr(failure.judged_by, name) for name in names if name in OPTIONS}
        note.misreadings = [name for name in names if name not in OPTIONS]
    write_transcript(path, exchanges, msgspec.to_builtins(note))
    return str(path)


def note_of(path: FilePath, laws: Collection[str] = ()) -> Note:
    """The note of a saved failure; an empty one for any other transcript."""
    fields = read_note(path) if path != "-" else {}
    try:
        note = msgspec.convert(fields or {"format": NOTE_FORMAT}, Note)
    except msgspec.ValidationError as error:
        raise InputError(
            f"{place(path, 1)}: the field `poch` is not a valid note: {error}"
        ) from None
    if note.rule and not is_number(note.rule) and note.rule not in laws:
        problem = f"this game breaks the law {printable(note.rule)}, which is not loaded"
        raise InputError(f"{place(path, 1)}: {problem}. Give its file with --properties.")
    for name in (each for each in note.misreadings if each not in known_misreadings()):
        problem = f"this game was judged with the reading {printable(name)}, which is not loaded"
        raise InputError(f"{place(path, 1)}: {problem}. Give its file with --readings.")
    is_ours = all(map(is_option, note.options.items()))
    if (
        note.format > NOTE_FORMAT
        or not is_ours
        or note.rule not in (None, "", *spec_rules(), *laws)
    ):
        raise InputError(f"{place(path, 1)}: this game was saved by a later release of the suite.")
    return note


def is_option(setting: tuple[str, Any]) -> bool:
    name, value = setting
    values = OPTIONS.get(name, ())
    return value in values if isinstance(values, tuple) else type(value) is int and value >= 0


def shown_in(
    exchanges: Sequence[Exchange], rules: RuleSet, note: Note, laws: OwnLaws
) -> Finding | None:
    """The fault that a saved game's own replies end in."""
    referee = Referee(rules, laws)
    for exchange in exchanges:
        referee.judge(exchange)
    wrong = referee.found + referee.found_own
    last = Evidence()
    for deviation in [each for each in wrong if note.rule in suspects_of(each)] or wrong:
        last.add(deviation)
    findings = blame(rules, last, note.rule)
    shown = min(findings, key=lambda each: each.rule != note.rule, default=None)
    return shown and named(shown, last, keeps_rule=shown.rule == note.rule)
