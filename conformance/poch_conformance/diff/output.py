"""A comparison as text and as JSON."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, TextIO

from poch_conformance.diff.compare import DiffResult, KindOfDifference
from poch_conformance.diff.lockstep import Divergence, SideOutcome
from poch_conformance.diff.summary import Contrast
from poch_conformance.identify.output import FORMAT, deviation_text, game_json
from poch_conformance.protocol.messages import Dealt, MoveRequest, NewRequest, Ranked, State
from poch_conformance.protocol.rulesets import describe, rules_to_json
from poch_conformance.report import story
from poch_conformance.report.case import rule_heading
from poch_conformance.report.commentary import Line
from poch_conformance.report.console import Console
from poch_conformance.report.prose import write_table
from poch_conformance.report.story import answered, asked, chips_of, moment_text, turn_text
from poch_conformance.report.words import cards_text, count, listed, sentence
from poch_conformance.text import inert_json, printable
from poch_ref.options import OPTIONS

_LABELS = "AB"
_TITLES = {
    "table": "the tables that are allowed",
    "set-up": "the chips at the start",
    "dealer": "who deals",
    "cards": "the cards that are dealt",
    "rank": "the order of hands",
    "ending": "the end of the game",
    "crash": "one side gives no usable reply",
}
_PHASES = {
    "deal": "at the deal",
    "ante": "in the choice of pools",
    "bet": "in the betting",
    "play": "in the play-out",
    "over": "after the end",
}
_ASPECTS = {"moves": "the moves allowed", "chips": "who is paid", "turn": "what comes next"}
_UNDEALT = ("table", "set-up", "rank")


def print_comparison(
    comparison: DiffResult, stream: TextIO, summary: Sequence[Contrast] = ()
) -> None:
    console = Console(stream)
    for label, name in zip(_LABELS, comparison.names, strict=True):
        console.write(f"{label}  {printable(name)}")
    if summary:
        _write_summary(console, comparison, summary)
    for difference in comparison.differences:
        console.heading(_title(difference))
        if difference.breach and not summary:  # a rule set breaks no rule
            side, rule = difference.breach
            blame = f"{_LABELS[side]} breaks a rule, perhaps {rule_heading(rule)}"
            console.fact("rule", [Line(blame)])
        for label, lines in _facts(difference):
            console.fact(label, map(Line, lines), "bold" if label in _LABELS else "")
    console.write()
    for note in comparison.notes:
        console.paragraph(f"Note: {note}", "yellow", indent=0)
    if comparison.partial:
        console.paragraph(f"PARTIAL {printable(comparison.partial, 1000)}", "bold yellow", indent=0)
    if kinds := len(comparison.differences):
        verdict, style = f"DIFFERENT {count(kinds, 'kind')} of difference", "bold red"
    else:
        verdict, style = f"SAME No difference in {count(comparison.deals, 'round')}", "bold green"
    console.paragraph(f"{verdict} (seed {comparison.seed}).", style, indent=0)


def _write_summary(console: Console, comparison: DiffResult, summary: Sequence[Contrast]) -> None:
    console.heading("What differs")
    rows = [
        [what, *(f"{printable(words, 1000)} ({rule})" for words, rule in sides)]
        for what, sides in summary
    ]
    write_table(console, [["", *_LABELS], *rows])
    console.write()
    kinds = {each.kind for each in comparison.differences}
    kinds |= {"start_chips"} if "set-up" in kinds else set()
    if unseen := [what for what, _ in summary if what in OPTIONS and what not in kinds]:
        console.paragraph(f"No game was found that shows {listed(unseen, 'or')} by itself.")
    games = " Games that show the differences follow." if kinds else ""
    console.paragraph(f"`poch explain NUMBER` prints a rule.{games}")


def _title(difference: KindOfDifference) -> str:
    kind = difference.kind
    if difference.values:
        first, second = map(json.dumps, difference.values)
        return f"{kind}: {first} in A, {second} in B"
    if difference.deviation:
        return f"only {_LABELS[difference.deviation[0]]} breaks {kind}"
    phase, _, aspect = kind.partition(" ")
    return f"{_ASPECTS[aspect]} {_PHASES[phase]}" if aspect else _TITLES[kind]


def _facts(difference: KindOfDifference) -> Iterator[tuple[str, list[str]]]:
    divergence = difference.divergence
    if difference.deviation:
        yield _LABELS[difference.deviation[0]], [deviation_text(difference.deviation[1])]
    elif divergence is None:
        yield "game", ["None was found within the requests allowed."]
    else:
        if difference.context:
            yield "shown alone", [f"under {describe(difference.context)}"]
        yield "game", list(_game_lines(divergence))
        for label, outcome in zip(_LABELS, divergence.outcomes, strict=True):
            yield label, _outcome(divergence, outcome)


def _game_lines(divergence: Divergence) -> Iterator[str]:
    """The last round in full; of those before it, only how they left the chips."""
    game, before = divergence.story, divergence.before
    if divergence.aspect in _UNDEALT or len(game) == 1:
        yield asked(game[-1].request)
        return
    deals = [place for place, each in enumerate(game) if isinstance(each.reply, Dealt)]
    start = deals[-1] if deals else len(game) - 1
    earlier = f", after {count(len(deals) - 1, 'round')}" if len(deals) > 1 else ""
    yield f"{count(len(before.stacks), 'player')}{earlier}; {chips_of(before)}."
    if isinstance(dealt := game[start].reply, Dealt) and divergence.aspect not in (
        "cards",
        "dealer",
    ):
        yield from _deal_lines(dealt)
    made = [each.request for each in game[start:-1] if isinstance(each.reply, State)]
    made += [last := game[-1].request]
    moves = [sentence(story.move_made(m.seat, m.move)) for m in made if isinstance(m, MoveRequest)]
    if isinstance(last, MoveRequest) and any(
        type(o.reply) is not State for o in divergence.outcomes
    ):
        moves[-1] = asked(last)
    if moves:
        yield " ".join(moves)


def _deal_lines(dealt: Dealt) -> list[str]:
    return [sentence(story.deal_text(dealt)), *story.holdings(dealt)]


def _outcome(divergence: Divergence, outcome: SideOutcome) -> list[str]:
    reply, state = outcome.reply, outcome.state
    if isinstance(reply, Ranked):
        return [sentence(moment_text(outcome.game))]
    if isinstance(reply, Dealt) and divergence.aspect in ("cards", "dealer"):
        return _deal_lines(reply)
    if not isinstance(reply, State | Dealt):
        return [answered(reply)]
    if state is None:
        return [answered(outcome.game[-1].reply)]
    if isinstance(divergence.story[-1].request, NewRequest):
        return [f"It starts with {chips_of(state)}."]
    contested = any(not isinstance(each.reply, State | Dealt) for each in divergence.outcomes)
    lines = [
        f"{'It accepts. ' * contested}{sentence(turn_text(state))} {sentence(chips_of(state))}"
    ]
    ours, theirs = (each.state and each.state.hands for each in divergence.outcomes)
    if state.hands and ours and theirs and list(map(set, ours)) != list(map(set, theirs)):
        lines.append(f"Hands: {' | '.join(map(cards_text, state.hands))}.")
    return lines


def comparison_json(comparison: DiffResult, summary: Sequence[Contrast] = ()) -> str:
    report = {
        "format": FORMAT,
        "same": not comparison.differences,
        "sides": comparison.names,
        "differences": [_difference_json(each) for each in comparison.differences],
        "summary": [
            {"what": what, "sides": [each._asdict() for each in sides]} for what, sides in summary
        ],
        "rounds": comparison.deals,
        "seed": comparison.seed,
        "notes": comparison.notes,
        "partial": comparison.partial,
    }
    return inert_json(json.dumps(report)) + "\n"


def _difference_json(difference: KindOfDifference) -> dict[str, Any]:
    divergence, context = difference.divergence, difference.context
    return {
        "kind": difference.kind,
        "values": difference.values,
        "context": context and rules_to_json(context),
        "text": {label: " ".join(lines) for label, lines in _facts(difference)},
        "games": [game_json(each.game) for each in divergence.outcomes] if divergence else None,
    }
