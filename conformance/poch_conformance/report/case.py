"""A failure as every report tells it: the rule, the game, and how the two sides part."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import attrs
from msgspec.structs import replace

from poch_conformance.diagnosis.repairs import beneath
from poch_conformance.files import place
from poch_conformance.misreadings.house_rules import with_declared
from poch_conformance.misreadings.played_rules import house_rules_in, logic_of, own_readings_in
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.messages import State
from poch_conformance.protocol.notation import state_of
from poch_conformance.protocol.rulesets import describe, option_line
from poch_conformance.protocol.shell import replay_line
from poch_conformance.protocol.states import differences, state_in
from poch_conformance.readings.public_decisions import decisions_of
from poch_conformance.referee.partings import WrongSetUp, WrongState
from poch_conformance.referee.result import Behaviour, Failure, Step
from poch_conformance.report.commentary import Line, is_overruled
from poch_conformance.report.happened import games_played, moves_in
from poch_conformance.report.last_rounds import ToldRound, last_rounds, twin_of
from poch_conformance.report.lead_up import lead_up
from poch_conformance.report.parting_words import contrast
from poch_conformance.report.reading_notes import reading_lines
from poch_conformance.report.story import (
    Story,
    answered,
    as_recorded,
    asked,
    chips_of,
    deal_text,
    move_made,
    turn_text,
)
from poch_conformance.report.words import ENGLISH, ORDER_WORDS, cards_text, count, listed, sentence
from poch_conformance.spec.rules import spec_rules
from poch_conformance.text import printable
from poch_ref import Game, RuleSet

Fact = tuple[str, list[Line]]  # a label, and what stands beside it

IN_DOUBT = "The replies do not single out this rule"

_MOVES_SHOWN = 24
_PAIRS_SHOWN = 4
_LINES_DUE_SHOWN = 12
_LONGEST_TEXT = 2000


class RankedPair(NamedTuple):
    """Two hands, and their order by the rules and by the engine."""

    trump: str
    hands: Sequence[Sequence[str]]
    expected: int | None
    got: int | None = None


def safe(text: str) -> str:
    """Text that may hold an engine's own words, made harmless but kept whole if it can be."""
    return printable(text, _LONGEST_TEXT, keep_lines=True)


def rule_heading(number: str) -> str:
    """`4.6 Equal sets`."""
    rule = spec_rules().get(number)
    return f"{number} {rule.title}" if rule else printable(number)


class Case:
    """What there is to tell of one failure. `command` names the engine to `poch replay`."""

    def __init__(self, failure: Failure, command: Sequence[str] = ()) -> None:
        self.failure = failure
        self.command = command
        self.rule = spec_rules().get(failure.rule)
        self.heading = rule_heading(failure.rule)
        self.place = f"spec/{self.rule.file}:{self.rule.line}" if self.rule else ""
        self.message = self.symptom = sentence(safe(failure.message))
        self.is_proved = bool(failure.explanation or failure.option)
        if failure.candidates and not self.is_proved:
            others = count(len(failure.candidates), "other rule")
            self.message += f" {IN_DOUBT}: {others} could be to blame."
        self.rules = failure.judged_by or failure.rule_set
        self.rounds = last_rounds(failure)
        self.steps: Sequence[Step] = self.rounds[-1].steps if self.rounds else ()

    @cached_property
    def change(self) -> str:
        """What an author has to change, as far as that is known, in a sentence or three."""
        failure = self.failure
        if failure.explanation:
            return f"The engine plays as if this were the rule: {safe(failure.explanation)}"
        if failure.option:
            return f"The engine plays the option {safe(failure.option)}."
        if failure.unplayed:
            return f"The engine plays the spec's own rule, not the house rule {failure.unplayed}."
        if failure.does and (row := next(iter(failure.does.rows), None)):
            return safe(
                f"The engine differs in {failure.does.question}. For example, {row.when}."
                f" By the rule: {row.rule}. By the engine: {row.engine}."
            )
        return self.message

    @cached_property
    def _due_games(self) -> tuple[Game, ...]:
        """The last step's forced moves, up to the state that was expected."""
        last, parting = self.steps[-1], self.failure.parting
        if self.failure.rule == "8.2" and self.failure.expected_state:
            return games_played(last)
        if not parting or not isinstance(parting := beneath(parting), WrongState):
            return ()
        return tuple(game for game in last.games if any(game is each for each in parting.games))

    @cached_property
    def expected(self) -> State | None:
        """The state that the last reply should have shown, without cards that cannot compare."""
        expected, parting = self.failure.expected_state, self.failure.parting
        if isinstance(parting, WrongSetUp) and parting.part != "phase":
            expected = None if parting.any_equal_stacks else state_of(parting.due)
        if not self.steps or not expected or not (seen := state_in(self.steps[-1].exchange.reply)):
            return None
        if self._due_games and differences(expected, due := state_of(self._due_games[-1])):
            expected = due
        return replace(expected, hands=None) if self.illegal_deal or not seen.hands else expected

    @cached_property
    def illegal_deal(self) -> msg.Dealt | None:
        """The last reply, if it deals anew when no deal is due."""
        reply = self.steps[-1].exchange.reply if self.steps else None
        is_second = isinstance(reply, msg.Dealt) and reply is not self.rounds[-1].dealt
        return reply if is_second and isinstance(reply, msg.Dealt) else None

    @cached_property
    def due(self) -> list[Line]:
        """What the rules make of the last request, if the fault lies in what came of it."""
        if not self.steps or not (self.failure.expected_state or self.steps[-1].veto):
            return []
        story, (*earlier, last) = Story(), self.steps
        last = attrs.evolve(last, games=self._due_games or last.games)
        told = [story.due(step) for step in (*earlier, last)]
        # A record may give the chips only at the end of the round, long after they went astray.
        is_late = self.failure.step and not last.veto
        cited = [
            at for at, lines in enumerate(told) if any(e.rule == self.failure.rule for e in lines)
        ]
        return told[cited[-1] if is_late and cited else -1]

    @cached_property
    def comparisons(self) -> list[RankedPair] | None:
        """If the last request is `rank`: the pairs that the engine orders wrongly, or the first."""
        request, reply, _ = self.steps[-1].exchange if self.steps else (None, None, 0)
        if not isinstance(request, msg.RankRequest):
            return None
        rules, trump = self.rules, request.trump
        answers = reply.order if isinstance(reply, msg.Ranked) else ()
        every = [
            RankedPair(trump, pair, _order(rules, trump, pair), got)
            for pair, got in zip(request.pairs, answers, strict=False)
        ]
        wrong = [each for each in every if each.expected != each.got]
        return (wrong if wrong and self.failure.rule[0] != "8" else every)[:_PAIRS_SHOWN]

    def earlier_rounds(self) -> Sequence[ToldRound]:
        """Those that are told before the last. No round bears on a `rank` or a `new`."""
        return self.rounds[:-1] if self._is_in_a_round() else ()

    def _is_in_a_round(self) -> bool:
        request = self.steps[-1].exchange.request if self.steps else None
        return isinstance(request, msg.DealRequest | msg.MoveRequest | msg.ViewRequest)

    def round_facts(self) -> Iterator[Fact]:
        """The last round up to the last request, or the hands that this compares."""
        if self.comparisons:
            yield "trump", [Line(ENGLISH.suit(self.comparisons[0].trump))]
            yield "hands", list(map(self._compared, self.comparisons))
        elif self._is_in_a_round():
            yield from self._round(self.rounds[-1])

    def request_facts(self) -> Iterator[Fact]:
        """The last request, and what the engine made of it."""
        if not self.steps:
            return
        request, reply, _ = self.steps[-1].exchange
        if self.failure.step:
            yield "recorded", as_recorded(self.steps[-1])[:1]
        else:
            answers = isinstance(reply, msg.Refused | msg.Unsupported) or self.steps[-1].veto
            yield "request", [Line(asked(request) + (f" {answered(reply)}" if answers else ""))]
        if self.illegal_deal:
            yield "new deal", [Line(deal_text(self.illegal_deal))]
        if own := moves_in(self.steps[-1])[isinstance(request, msg.MoveRequest) :]:
            yield "forced" if self.failure.step else "engine's own", [move_line(own)]
        if isinstance(reply, msg.Broken) and reply.raw and reply.raw not in self.failure.message:
            yield "reply", [Line(printable(reply.raw))]

    def _compared(self, pair: RankedPair) -> Line:
        """Where answers contradict each other, they and the order of the cards are the point."""
        if not self.failure.rule.startswith("8.") or pair.got is None:
            return Line("  against  ".join(map(cards_text, pair.hands)))
        first, second = map(" ".join, pair.hands)
        return Line(f"the engine says that {first} {ORDER_WORDS[pair.got]} {second}")

    def _round(self, last: ToldRound) -> Iterator[Fact]:
        if last.before:
            table = count(len(last.before.stacks), "player")
            table += f", round {last.number}" if last.number else ""
            yield "set-up", _chip_lines(table, last.before)
        request = last.steps[0].exchange.request
        if last.dealt:
            yield "trump", [Line(trump_text(last.dealt.turned, self.rules, last.dealt.dealer))]
            yield "hands", _hand_lines(last.dealt.hands)
        elif isinstance(request, msg.DealRequest) and request.hands and request.turned:
            yield "supplied", [*_hand_lines(request.hands), Line(f"{request.turned} to be turned")]
        if twin := twin_of(self.failure):
            yield "twin's hands", _hand_lines(twin.hands)
        if moves := last.moves_so_far:
            yield "moves", [move_line(moves)]
        if last.dealt and (now := last.state_so_far):
            due = turn_text(now) if now.turn is None else f"seat {now.turn} to move"
            yield "by now", _chip_lines(due, now)

    def parting_facts(self, events: Sequence[Line] | None = None) -> Iterator[Fact]:
        """Expected against got. Without `events`, a screenful of those that are `due`."""
        due = self.due if events is None else list(events)
        if events is None and len(due) > _LINES_DUE_SHOWN + 1:
            due = _around(self.failure.rule, due)
        expected, got = self._both_sides()
        if expected or due:
            yield "expected", [Line(safe(expected))] * bool(expected) + due
        if got:
            yield "got", [Line(safe(got))]
        elif not self.rule and self.steps and (state := state_in(self.steps[-1].exchange.reply)):
            yield "got", _chip_lines(turn_text(state), state)

    def _both_sides(self) -> tuple[str, str]:
        """The law of cards knows which card is astray, but only the rules know the right hand."""
        if self.failure.rule == "8.2" and self.expected and self._due_games:
            seen = state_in(self.steps[-1].exchange.reply)
            if seen and all(sides := contrast(self._due_games[-1], seen)):
                return sides
        return self.failure.expected, self.failure.got

    def advice_facts(self) -> Iterator[Fact]:
        """What may lie behind the failure, and how to see it again."""
        failure = self.failure
        yield from self.background_facts()
        yield from self.diagnosis_facts()
        if failure.candidates:
            yield "or else", [Line(rule_heading(number)) for number in failure.candidates]
        if failure.count > 1:
            shown_by = f"{failure.count:,} {'rounds' if failure.step else 'replies'}"
            yield "seen", [Line(f"{shown_by} show it")]
        yield from self.replay_facts()
        yield from self.accepting_facts()
        if reading := reading_lines(failure):
            yield "reading", [Line(each) for each in reading]

    def background_facts(self) -> Iterator[Fact]:
        if before := lead_up(self.failure, self.rounds):
            yield "before that", before
        if behind := self.failure.behind:
            granted = f"The game is judged with these other differences: {', '.join(behind)}"
            yield "behind", [Line(granted)]

    def diagnosis_facts(self, rows: int | None = None) -> Iterator[Fact]:
        """What the engine does, with at most so many examples and guesses."""
        failure = self.failure
        if failure.explanation:
            yield "plays as if", [Line(safe(failure.explanation))]
        elif failure.option:
            yield "plays as if", [Line(f"The rule set had {safe(failure.option)}.")]
        if failure.unplayed:
            unplayed = f"{failure.unplayed} is declared, but the engine plays the spec's own rule."
            yield "house rule", [Line(unplayed)]
        if failure.does:
            yield from _behaviour_facts(failure.does, rows)
        if failure.fits:
            more = len(failure.fits) - len(fits := failure.fits[:rows])
            others = [Line(f"So {'does' if more == 1 else 'do'} {more} more.")] * bool(more)
            yield "not proved", [*(Line(safe(each)) for each in fits), *others]

    def accepting_facts(self) -> Iterator[Fact]:
        """How to declare the difference, if it is meant."""
        failure = self.failure
        if failure.option:
            meant = "If that is meant, put this under [options] in your rule-set file:"
            yield "option", [Line(meant), Line(safe(failure.option))]
        elif failure.house_rule and failure.rule_set:
            ids = house_rules_in(with_declared(failure.rule_set, [failure.house_rule]))
            meant = "If that is meant, put this in your rule-set file, above any [options]:"
            line = option_line("house_rules", ids or [failure.house_rule])
            yield "house rule", [Line(meant), Line(line)]
        yield from self._own_reading_facts()

    def _own_reading_facts(self) -> Iterator[Fact]:
        """Where no known reading is proved: the user's own that is in force, or how to add one."""
        failure = self.failure
        if not failure.does or not self.rules:
            return
        rules = [rule for rule in (failure.rule, *failure.candidates) if decisions_of(rule)]
        near = {*rules, *(rule for r in rules[:1] for e in decisions_of(r) for rule in e.rules)}
        if own := [each for each in own_readings_in(self.rules) if each.rule in near]:
            named = (f"{e.id} ({place(str(e.file), e.line)}): {e.claim}" for e in own)
            yield "judged by", [Line(safe(f"Your reading {each}")) for each in named]
        elif rules and not self.failure.rule.startswith(("8.", "9.")):
            meant = "If that is meant, declare a reading of your own:"
            yield "house rule", [Line(f"{meant} poch init reading {rules[0]}")]

    def replay_facts(self) -> Iterator[Fact]:
        failure = self.failure
        if failure.line:
            yield (
                "in the file",
                [Line(f"line {failure.line}" + f", step {failure.step}" * bool(failure.step))],
            )
        if failure.repeatable is False:
            why = "The suite could not make this game fail again on a new process."
            yield "not repeatable", [Line(why)]
        if not failure.transcript:
            return
        path = failure.transcript.removeprefix(f"{Path.cwd()}{os.sep}")
        if failure.repeatable is False:
            yield "saved as", [Line(printable(path, len(path)))]
        else:
            flags = ["--properties", failure.law_file] if failure.law_file else []
            own = (e for r in (failure.rule_set, self.rules) if r for e in own_readings_in(r))
            for file in dict.fromkeys(each.file for each in own):
                flags += ["--readings", str(file)]
            replay = replay_line([path, *flags], self.command)
            yield "replay", [Line(printable(replay, len(replay)))]

    def facts(self) -> Iterator[Fact]:
        if self.failure.rule_set:
            yield "rule set", [Line(describe(self.failure.rule_set))]
        for earlier in self.earlier_rounds():
            yield "round before", round_before(earlier)
        yield from self.round_facts()
        yield from self.request_facts()
        yield from self.parting_facts()
        yield from self.advice_facts()


def _behaviour_facts(does: Behaviour, rows: int | None) -> Iterator[Fact]:
    tried = f"the {count(does.tried, 'wrong reply', 'wrong replies')} looked at"
    share = tried if does.replies == does.tried else f"{does.replies} of {tried}"
    yield "differs in", [Line(f"{does.question}, in {share}")]
    for row in does.rows[:rows]:
        yield "when", [Line(safe(row.when))]
        yield "- the rule", [Line(safe(row.rule))]
        yield "- the engine", [Line(safe(row.engine))]
    if does.always:
        yield "pattern", [Line(f"Every wrong reply that was kept came {listed(does.always)}.")]


def round_before(told: ToldRound) -> list[Line]:
    """Its deal and its moves, and the two events with which it ends."""
    assert told.dealt is not None
    story, name = Story(), f"round {told.number}, dealt by seat {told.dealt.dealer}"
    events = [story.tell(step) for step in told.steps if step.games or moves_in(step)]
    moves = [move for step in told.steps for move in moves_in(step)]
    return [
        *(_chip_lines(name, told.before) if told.before else [Line(name)]),
        Line(f"{told.dealt.turned} turned"),
        *_hand_lines(told.dealt.hands),
        *([move_line(moves)] if moves else []),
        *(events[-1][-2:] if events else []),
    ]


def trump_text(turned: str, rules: RuleSet | None, dealer: int) -> str:
    suit = "by a house rule" if rules and is_overruled(rules, "2.11") else ENGLISH.suit(turned[1])
    return f"{suit} ({turned} turned by seat {dealer})"


def _hand_lines(hands: msg.Hands) -> list[Line]:
    return [hand_line(seat, hand) for seat, hand in enumerate(hands)]


def hand_line(seat: int, hand: Sequence[str]) -> Line:
    return Line(f"seat {seat}: {cards_text(hand) or 'none'}")


def move_line(moves: Sequence[msg.MadeMove], shown: int = _MOVES_SHOWN) -> Line:
    told, earlier = [move_made(each.seat, each.move) for each in moves], len(moves) - shown
    return Line(", ".join([f"({earlier} earlier moves)", *told[earlier:]] if earlier > 1 else told))


def _chip_lines(opening: str, state: State) -> list[Line]:
    stacks, pools = chips_of(state).split("; ", 1)
    return [Line(f"{opening}; {stacks}"), Line(pools)]


def _order(rules: RuleSet | None, trump: str, pair: Sequence[Sequence[str]]) -> int | None:
    return (
        logic_of(rules).compare_hands(rules, trump, *map(tuple, pair))
        if rules and all(pair)
        else None
    )


def _around(rule: str, lines: list[Line]) -> list[Line]:
    """Of a long run of events, those that lead up to the broken rule's last."""
    cited = [place + 1 for place, line in enumerate(lines) if line.rule == rule]
    end = max(max(cited, default=len(lines)), _LINES_DUE_SHOWN)
    start = end - _LINES_DUE_SHOWN
    before = [Line(f"({count(start, 'earlier event')})")] if start else []
    after = [Line(f"({count(len(lines) - end, 'later event')})")] if lines[end:] else []
    return before + lines[start:end] + after
