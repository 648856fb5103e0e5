"""A failure on one screen: only the cards, seats and events that bear on it."""

from collections.abc import Iterator, Sequence

from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.messages import State
from poch_conformance.protocol.states import differences, state_in
from poch_conformance.report import words
from poch_conformance.report.case import (
    IN_DOUBT,
    Case,
    Fact,
    hand_line,
    move_line,
    round_before,
    trump_text,
)
from poch_conformance.report.commentary import Line
from poch_conformance.report.last_rounds import twin_of
from poch_conformance.report.reading_notes import note_on, reading_lines
from poch_conformance.report.words import count
from poch_ref.equipment import BOARDS
from poch_ref.events import Contested, Paid

_MOVES_SHOWN = 8
_EVENTS_SHOWN = 4
_ROWS_SHOWN = 2
_NEEDS_A_SET = "5.18"
_OF_THE_ANTE = ("2.1", "2.2", "2.3", "2.4", "2.5")


class Brief:
    """The three parts of a failure's report, in their order."""

    def __init__(self, case: Case) -> None:
        self._case, failure = case, case.failure
        self._rules = (failure.rule, *failure.candidates[:1])
        self._chapters = {rule.partition(".")[0] for rule in self._rules}
        self._events = [
            event for step in case.steps[-1:] for game in step.games for event in game.events
        ]
        due = case.expected
        seen = state_in(case.steps[-1].exchange.reply) if due else None
        self._differences = differences(due, seen) if due and seen else []

    def what_to_change(self) -> Iterator[Fact]:
        case = self._case
        yield from case.diagnosis_facts(rows=_ROWS_SHOWN)
        if case.rule:
            yield "rule says", [Line(case.rule.summary)]
        if candidates := case.failure.candidates:
            doubt = "" if case.is_proved else f"{IN_DOUBT}. "
            others = f"Rule {words.listed(candidates, 'or')} could be to blame."
            yield "or else", [Line(doubt + others)]

    def game(self) -> Iterator[Fact]:
        case = self._case
        dealt = case.rounds[-1].dealt if case.steps else None
        if not dealt or case.comparisons or twin_of(case.failure):
            yield from case.round_facts()
        else:
            yield from self._round(dealt)
        yield from case.request_facts()
        for earlier in case.earlier_rounds():
            told = round_before(earlier)
            yield "round before", [told[0], *(each for each in told[-2:] if each.rule)]
        yield from case.parting_facts(self._due())
        yield from case.background_facts()

    def what_next(self) -> Iterator[Fact]:
        yield from self._case.replay_facts()
        yield from self._case.accepting_facts()
        note = note_on(self._case.failure)
        if note and (note.literal_source or note.named_rule_set or note.status == "open"):
            yield "reading", [Line(" ".join(reading_lines(self._case.failure)))]

    def _round(self, dealt: msg.Dealt) -> Iterator[Fact]:
        case, told = self._case, self._case.rounds[-1]
        before = told.state_so_far or told.before
        table = count(len(dealt.hands), "player") + f", round {told.number}" * bool(told.number)
        trump = trump_text(dealt.turned, case.rules, dealt.dealer)
        yield "table", [Line(f"{table}; trump is {trump}")]
        yield from self._cards(dealt, before)
        if moves := told.moves_so_far:
            yield "moves", [move_line(moves, _MOVES_SHOWN)]
        if before and (chips := self._chips(before)):
            yield "chips", [Line(chips)]

    def _cards(self, dealt: msg.Dealt, before: State | None) -> Iterator[Fact]:
        seats, chapters = [seat for seat, hand in enumerate(dealt.hands) if hand], self._chapters
        contests = [each for each in self._events if isinstance(each, Contested)]
        is_betting = all(game.phase == "bet" for game in self._case.steps[-1].games)
        if chapters == {"7"} or {*self._rules} <= {*_OF_THE_ANTE}:
            return
        if chapters == {"3"} and self._case.is_proved and (wrong := self._wrong("stacks")):
            yield "hands", [hand_line(seat, dealt.hands[seat]) for seat in seats if seat in wrong]
        elif before and before.phase == "play" and before.hands:
            yield "hands now", [hand_line(seat, before.hands[seat]) for seat in seats]
        elif contests and chapters <= {"4", "5"}:
            rivals = sorted({seat for each in contests for seat in each.seats})
            yield "showdown", [hand_line(seat, dealt.hands[seat]) for seat in rivals]
        elif is_betting and chapters == {"5"}:
            rules = self._case.rules
            if (
                rules
                and rules.need_set
                and (_NEEDS_A_SET in self._rules or not self._case.is_proved)
            ):
                yield "hands", [hand_line(seat, dealt.hands[seat]) for seat in seats]
        else:
            yield "hands", [hand_line(seat, dealt.hands[seat]) for seat in seats]

    def _wrong(self, field: str) -> set[int | str]:
        """The seats or pools whose chips are wrong."""
        return {each.key for each in self._differences if each.field == field}

    def _chips(self, before: State) -> str:
        """The stacks, and the pools that the step touches or that the engine has wrong."""
        case, paid = self._case, [each for each in self._events if isinstance(each, Paid)]
        if self._chapters == {"6"} and not paid and not self._wrong("stacks"):
            return ""
        named = {place for each in paid for place in (each.source, each.target)}
        named |= self._wrong("pools")
        if before.phase == "bet" and case.rules:
            named.add(BOARDS[case.rules.board].stake_pool)
        pools = {pool: chips for pool, chips in before.pools.items() if pool in named}
        stacks = f"stacks {', '.join(map(str, before.stacks))}"
        return f"{stacks}; pools {words.pool_list(pools)}" if pools else stacks

    def _due(self) -> Sequence[Line]:
        """The events of the rules in question, or else those that move the chips that are wrong."""
        if not (due := self._case.due) or self._case.steps[-1].veto:
            return due
        wrong = self._wrong("pools") or self._wrong("stacks")
        every = [each for each in self._events if isinstance(each, Paid)]
        paid = [each for each in every if {each.source, each.target} & wrong]
        pools = {each.source for each in paid if isinstance(each.source, str)}
        paid += [each for each in every if each.target in pools]  # or the sums would not add up
        contests = (each.rule for each in self._events if isinstance(each, Contested) and wrong)
        rules = {*self._rules, *contests, *(each.rule for each in paid)}
        shown = [each for each in due if each.rule in rules]
        if len(shown) > _EVENTS_SHOWN:
            shown = [each for each in shown if each.rule in self._rules] or shown
        more = len(shown) - _EVENTS_SHOWN
        return [*shown[:_EVENTS_SHOWN], *[Line(f"(and {more} more)")] * (more > 0)]
