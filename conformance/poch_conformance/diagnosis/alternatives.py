"""Other readings of the rules, tried against what the engine did."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import attrs

from poch_conformance.misreadings.misreading import Misreading, known_misreadings
from poch_conformance.misreadings.played_rules import (
    house_rules_in,
    logic_of,
    misreadings_in,
    with_misreadings,
)
from poch_conformance.misreadings.rewire import UNPLAYABLE, Logic
from poch_conformance.options.combinations import is_valid
from poch_conformance.options.records import RECORDS, values_of
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.messages import Exchange, State
from poch_conformance.protocol.notation import LARGEST_NUMBER, move_set
from poch_conformance.protocol.rulesets import Value, changed_options, option_line
from poch_conformance.protocol.valid_deals import deal_faults
from poch_conformance.records.rounds import RecordPassage
from poch_conformance.referee import topics
from poch_conformance.referee.evidence import Deviation, Passage
from poch_conformance.referee.follow import follow
from poch_conformance.referee.setups import setup_mismatches
from poch_conformance.spec.rules import applicable
from poch_ref import Game, RuleSet
from poch_ref.options import LEAST, OPTIONS
from poch_ref.state import changed

_LONGEST_GAME = 120  # exchanges, to be tried from its start


@attrs.frozen(eq=False, slots=False)
class Reading:
    """The rules with one thing changed: an option, or a misreading from the catalogue."""

    rule: str
    rules: RuleSet
    misreading: Misreading | None = None
    option: tuple[str, Value] | None = None
    others: tuple[Misreading, ...] = ()  # further misreadings, of an engine with several faults
    parts: tuple["Reading", ...] = ()  # if `rules` has several changes that make one fault

    @cached_property
    def played(self) -> RuleSet:
        added = (self.misreading, *self.others) if self.misreading else ()
        return with_misreadings(self.rules, [*misreadings_in(self.rules), *added])

    @cached_property
    def logic(self) -> Logic:
        return logic_of(self.played)

    @property
    def name(self) -> str:
        """The misreading's id, or the option's name."""
        return self.misreading.id if self.misreading else self.option[0] if self.option else ""

    @property
    def claim(self) -> str:
        """What an engine does that reads the rules so."""
        if self.parts:
            return " ".join(each.claim for each in self.parts)
        if self.misreading is None:
            return f"It plays the option {option_line(*self.option)}." if self.option else ""
        if self.misreading.id in house_rules_in(self.rules):
            return f"It does not play the declared house rule {self.misreading.id}."
        return f"{self.misreading.claim} ({self.misreading.id})"

    def over(self, rules: RuleSet) -> "Reading":
        """The same change, made to these rules."""
        changes: dict[str, Any] = dict([self.option] if self.option else ())
        return attrs.evolve(self, rules=attrs.evolve(rules, **changes))

    @property
    def is_valid(self) -> bool:
        return is_valid(self.rules.base, changed_options(self.rules))

    def fits(self, passage: Passage, logic: Logic | None = None) -> bool:
        """Whether an engine that reads the rules so could have given these replies."""
        try:
            return self._follows(logic or self.logic, passage)
        except UNPLAYABLE:
            return False

    def explains(self, deviation: Deviation) -> bool:
        passage, opening = deviation.passage, deviation.opening
        if deviation.mismatch.kind == "deal":  # what comes of the cards is judged apart
            return passage is not None and self._changes_cards() and self._deals(passage)
        if passage is None or self.fits(passage):
            return passage is not None
        if deviation.mismatch.kind in ("dealer", "setup"):  # `opening` has these as the engine said
            return False
        # The reading may differ in what it remembers from before the passage.
        if opening is None or passage.points == (opening,) or len(deviation.game) > _LONGEST_GAME:
            return False
        return self.fits(Passage((opening,), deviation.game[1:]))

    def _deals(self, passage: Passage) -> bool:
        (game,), (exchange,) = passage.points, passage.exchanges
        try:
            table = self.logic.make_table(self.played, game.table.players)
            return not _misdealt(changed(game, table=table), exchange)
        except UNPLAYABLE:
            return False

    def _changes_cards(self) -> bool:
        if self.option is None:
            return self.misreading is None or self.misreading.rule in topics.PACK
        return RECORDS[self.option[0]].changes_cards

    def _follows(self, logic: Logic, passage: Passage) -> bool:
        if isinstance(passage, RecordPassage):
            return passage.fits(logic, self.played, cards_too=self._changes_cards())
        points = passage.points
        if points:
            table = logic.make_table(self.played, points[0].table.players)
            points = tuple(changed(game, table=table, events=()) for game in points)
        for exchange in passage.exchanges:
            request, reply, _ = exchange
            if isinstance(request, msg.RankRequest) and isinstance(reply, msg.Ranked):
                order = (logic.compare_hands(self.rules, request.trump, *p) for p in request.pairs)
                if tuple(order) != reply.order:
                    return False
            if isinstance(request, msg.NewRequest) and isinstance(reply, State) and not points:
                return not any(setup_mismatches(logic.set_up(self.played, request), request, reply))
            if not isinstance(request, msg.MoveRequest | msg.DealRequest):
                continue
            if isinstance(reply, msg.Dealt) and not reply.hands:
                return points[0].phase == "deal" and points[0].round.dealer == reply.dealer
            if self._changes_cards() and _misdealt(points[0], exchange):
                return False
            outcome = follow(logic, points, exchange)
            if outcome.parting:
                return False
            points = outcome.points
        return True


def _misdealt(game: Game, exchange: Exchange) -> bool:
    """Cards that the suite supplied say nothing of how the engine deals."""
    request, reply, _ = exchange
    is_own = isinstance(request, msg.DealRequest) and request.hands is None
    return (
        is_own
        and isinstance(reply, msg.Dealt)
        and bool(deal_faults(game, reply.hands, reply.turned))
    )


def readings_near(rules: RuleSet, numbers: Iterable[int] | None = None) -> Iterator[Reading]:
    """Every misreading of a rule that applies, then every change of one option.

    A number is changed to each of `numbers`; by default to the small ones, and by one.
    """
    made = misreadings_in(rules)
    for misreading in known_misreadings().values():
        if misreading.rule in applicable(rules) and misreading not in made:
            yield Reading(misreading.rule, rules, misreading=misreading)
    for name in OPTIONS:
        now, values = getattr(rules, name), values_of(name)
        if type(now) is int:
            values = tuple(numbers or (*values, *((now - 1, now + 1) if now else ())))
            values = tuple(each for each in values if int(each) >= LEAST.get(name, 0))
        yield from (with_option(rules, name, each) for each in dict.fromkeys(values) if each != now)


def readings_with_options(rules: RuleSet) -> Iterator[Reading]:
    """Each misreading with the options that it was written for, and with one more of its chapter.

    A misreading may hide the very value that it misreads, or pass for another value.
    """
    for misreading in known_misreadings().values():
        home = misreading.rules
        unlike = {n: v for n in OPTIONS if (v := getattr(home, n)) != getattr(rules, n)}
        own = {name: unlike[name] for name in changed_options(home) if name in unlike}
        close = (name for name in unlike if RECORDS[name].rules[0][0] == misreading.rule[0])
        for changes in (own, *(own | {name: unlike[name]} for name in close if name not in own)):
            if changes and is_valid(rules.base, changed_options(rules) | changes):
                other = attrs.evolve(rules, **changes)
                if misreading.rule in applicable(other):
                    made = [e for e in misreadings_in(rules) if e.rule in applicable(other)]
                    yield Reading(misreading.rule, with_misreadings(other, made), misreading)


def with_option(rules: RuleSet, name: str, value: Value) -> Reading:
    named = RECORDS[name].rules
    rule = next((rule for rule in named if rule in applicable(rules)), named[0])
    return Reading(rule, rules, option=(name, value)).over(rules)


def numbers_in(deviation: Deviation) -> Iterator[int]:
    """Numbers that an option might be set to: a round, a stack, an ante, the highest bet."""
    if deviation.mismatch.kind == "ending" and deviation.start:
        yield deviation.start.round.number
    reply = deviation.game[-1].reply
    state = reply.state if isinstance(reply, msg.Dealt) else reply
    if deviation.mismatch.kind == "setup" and isinstance(state, State):
        yield from state.stacks[:1]
    if deviation.mismatch.kind == "chips" and isinstance(reply, msg.Dealt) and deviation.start:
        pools, seats = deviation.start.pools, len(deviation.start.round.seats)
        yield (reply.state.pools.get("marriage", 0) - pools.get("marriage", 0)) // seats
    if deviation.mismatch.kind == "legal" and isinstance(state, State):
        yield from (top for _, top in move_set(state.legal or ())[1] if 0 < top < LARGEST_NUMBER)
