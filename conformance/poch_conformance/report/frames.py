"""A failure's game as a row of drawn tables, and the points at which the two sides part."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import attrs

from poch_conformance.protocol.messages import Dealt, State
from poch_conformance.protocol.states import differences, state_in
from poch_conformance.protocol.valid_deals import cards_elsewhere
from poch_conformance.referee.result import Step
from poch_conformance.report.case import Case, safe
from poch_conformance.report.commentary import Line
from poch_conformance.report.drawing import Scene
from poch_conformance.report.last_rounds import ToldRound, twin_of
from poch_conformance.report.misdeal import with_dealers, with_misdeal
from poch_conformance.report.story import (
    Story,
    answered,
    as_exchanged,
    as_recorded,
    asked,
    chips_of,
    turning,
)
from poch_conformance.report.tabletop import after_step
from poch_conformance.report.words import cards_text, count, in_board_order, seats
from poch_conformance.text import printable

MOST_FRAMES = 100
_MOST_ASIDES = 6  # more refusals than these are a search's, and no part of the fault
_UNTOLD = Line("The ante and the sweepstake follow.")

_ROWS: dict[str, tuple[str, Callable[[Any], str]]] = {
    "phase": ("phase", str),
    "turn": ("to move", lambda seat: "nobody" if seat is None else f"seat {seat}"),
    "stacks": ("seat {}'s chips", str),
    "pools": ("{} pool", str),
    "hands": ("seat {}'s cards", cards_text),
    "legal": ("legal moves", ", ".join),
    "winners": ("winner", seats),
}


class Frame(NamedTuple):
    """What happened, and the table after it. `earlier` tells the steps before that have none."""

    lines: Sequence[Line]
    scene: Scene
    earlier: Sequence[Line] = ()


def frames_of(case: Case) -> list[Frame]:
    """The last frame shows the fault. There is none if the engine never showed a table."""
    if not case.steps or (case.comparisons is not None):
        return []
    *rounds_before, frames = (_round(case, each) for each in case.rounds)
    before = [frame for each in rounds_before for frame in each]
    if len(before) + len(frames) <= MOST_FRAMES:
        return before + frames
    if frames:  # the round before gives way first
        frames[0] = frames[0]._replace(earlier=_lines_of(before))
    if len(frames) > MOST_FRAMES:
        undrawn = frames[2 : 3 - MOST_FRAMES]
        note = Line(f"({count(len(undrawn), 'step')} not drawn)")
        frames[2 : 3 - MOST_FRAMES] = [Frame([note], undrawn[-1].scene, _lines_of(undrawn))]
    return frames


def _lines_of(frames: Sequence[Frame]) -> list[Line]:
    return [line for frame in frames for line in frame.lines]


def blamed_frame(case: Case, frames: Sequence[Frame]) -> int:
    """The last, but a record may give the chips only long after the step that is to blame."""
    failure, last = case.failure, len(frames) - 1
    if not failure.step or case.steps[-1].veto:
        return last
    cited = (at for at, each in enumerate(frames) if failure.rule in (e.rule for e in each.lines))
    return max(cited, default=last)


def twin_scenes(case: Case) -> list[Scene]:
    """For a leak (2.13), the two deals, with the cards marked in which they differ."""
    twin = twin_of(case.failure)
    if not twin or not (dealt := case.rounds[-1].dealt):
        return []
    chips = case.rounds[-1].before or dealt.state
    return [
        attrs.evolve(
            _dealt(case, chips, one),
            marked=dict.fromkeys(cards_elsewhere(one.hands, other.hands), "swapped"),
        )
        for one, other in ((dealt, twin), (twin, dealt))
    ]


def _round(case: Case, told: ToldRound) -> list[Frame]:
    story, frames = Story(show_hands=False), []
    if told.before:
        name = f"Round {told.number}" if told.number else "The round"
        players = count(len(told.before.stacks), "player")
        opening = Line(f"{name} begins: {players}; {chips_of(told.before)}.")
        frames.append(Frame([opening], Scene(state=told.before, rules=case.rules)))
    asides = sum(not _is_accepted(step) for step in told.steps[:-1])
    for step in told.steps:
        scene = frames[-1].scene if frames else None
        if step is case.steps[-1]:
            frames += _fault(case, step, scene)
        elif _is_accepted(step) or (asides <= _MOST_ASIDES and state_in(step.exchange.reply)):
            is_aside = case.failure.step and not _is_accepted(step)
            frames += _after(case, step, as_recorded(step) if is_aside else story.tell(step), scene)
    return frames


def _is_accepted(step: Step) -> bool:
    return isinstance(step.exchange.reply, State | Dealt)


def _dealt(case: Case, chips: State, dealt: Dealt) -> Scene:
    state = State("deal", chips.stacks, chips.pools, hands=dealt.hands)
    return Scene(state=state, rules=case.rules, dealer=dealt.dealer, turned=dealt.turned)


def _after(case: Case, step: Step, lines: Sequence[Line], scene: Scene | None) -> list[Frame]:
    """The frames that a step adds. A deal has two: the cards, and what they bring about."""
    reply = step.exchange.reply
    if (state := state_in(reply)) is None:
        return [Frame(lines, scene)] if scene else []
    if not isinstance(reply, Dealt):
        return [Frame(lines, after_step(scene or Scene(state=state, rules=case.rules), step))]
    cards = _dealt(case, scene.state if scene else state, reply)
    lines = [line for line in lines if line.rule != "2.11"]
    if not lines:
        chooses = state.phase == "ante"
        lines = [Line("The seats are to choose their pools.", "2.3") if chooses else _UNTOLD]
    return [Frame([turning(reply)], cards), Frame(lines, after_step(cards, step))]


def _fault(case: Case, step: Step, scene: Scene | None) -> list[Frame]:
    """The last step is told without the reference's events, which are what was expected."""
    failure, (request, reply, _) = case.failure, step.exchange
    lines = as_recorded(step) if failure.step else as_exchanged(step)
    if step.veto and failure.step and scene:  # a record shows nothing after an illegal move
        return [Frame(lines, scene)]
    if failure.step and failure.expected_state and failure.got and _is_accepted(step):
        lines = [*lines, Line(f"Then, by the record: {safe(failure.got)}.")]
    if step.veto and _is_accepted(step):
        accepted = Line(f"{asked(request)} {answered(reply)}")
        lines = [accepted, *lines[not isinstance(reply, Dealt) :]]
    frames = _after(case, step, lines, scene)
    if case.illegal_deal:
        frames = [Frame(lines, frames[-1].scene)]
    elif isinstance(reply, Dealt) and (wrong := with_misdeal(frames[0].scene, failure, reply)):
        return [frames[0]._replace(scene=wrong)]
    for told, last, _ in frames[-1:]:
        frames[-1] = Frame(told, with_dealers(attrs.evolve(last, expected=case.expected), failure))
    return frames


def parting_rows(expected: State, got: State) -> Iterator[tuple[str, str, str]]:
    """Each difference between two states as words: where, what was expected, and what came."""
    for field, key, ours, theirs in differences(expected, got, in_board_order):
        label, words = _ROWS[field]
        due, came = printable(words(ours)), printable(words(theirs))
        if due != came and (field != "legal" or (ours and theirs)):  # a long list is cut short
            yield label.format(key), due, came
