"""Judges records round by round, and tells them as the steps of a transcript would be told."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

import attrs
from msgspec.structs import replace

from poch_conformance.misreadings.played_rules import logic_of
from poch_conformance.properties.own_laws import NO_LAWS, OwnLaws
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.account import Account
from poch_conformance.protocol.messages import Exchange, State
from poch_conformance.protocol.notation import state_of
from poch_conformance.protocol.rulesets import rules_to_json
from poch_conformance.protocol.valid_deals import DEAL_RULES, deal_faults, pack_rules, turned_rule
from poch_conformance.records.faults import parting_of, seen_chips, wrong_dealer
from poch_conformance.records.passages import RecordPassage
from poch_conformance.records.read import Record, RecordStep
from poch_conformance.records.rounds import (
    Course,
    RecordedRound,
    follow_round,
    rounds_of,
)
from poch_conformance.referee import setups
from poch_conformance.referee.cards_dealt import judge_cards
from poch_conformance.referee.coverage import rules_met
from poch_conformance.referee.evidence import Deviation, Evidence
from poch_conformance.referee.follow import forced_from
from poch_conformance.referee.partings import Parting
from poch_conformance.referee.passages import Passage
from poch_conformance.referee.result import Step
from poch_conformance.referee.single_moves import SingleMove, judge_by_laws, single_moves
from poch_conformance.spec.examples import Expect, RefusedStep
from poch_conformance.spec.rules import rule_list
from poch_ref import Game, InvalidSetup, RuleSet

Told = tuple[Step, list[Deviation]]

_ROUNDS_KEPT = 40  # a reading is tried from the start of a game only so far into it
_SEEN_IN_MOVES = frozenset(
    rule_list("1.5 2.3 2.4 5.1-5.10 5.12 5.14-5.24 5.28 5.33 6.1 6.4-6.22 6.24 7.1 8.7")
)


def judgeable(
    records: Iterable[Record], fixed: RuleSet | None, account: Account
) -> Iterator[tuple[Record, RuleSet]]:
    """Each game that can be set up, with its rule set. The others are left in the account."""
    for record in records:
        try:
            if rules := fixed or record.rules:
                logic_of(rules).set_up(rules, record.new)
                reason = None
            else:
                reason = "the game names no `base`. Give --rules, or find it with `poch identify`"
        except InvalidSetup as error:
            reason = f"this game cannot be set up: {error}"
        if reason:
            account.leave("game", record.line, reason, record.pieces, record.last_line)
        elif rules:
            yield record, rules
            account.judged += record.pieces


class RecordJudge:
    """One game. What its chips would show is counted only once the record has given them."""

    def __init__(
        self, record: Record, rules: RuleSet, evidence: Evidence, laws: OwnLaws = NO_LAWS
    ) -> None:
        self._record, self._rules, self._evidence = record, rules, evidence
        self._laws = laws.laws
        self._logic = logic_of(rules)
        self._game = self._logic.set_up(rules, record.new)
        self._earlier: list[RecordedRound] = []
        self._unconfirmed: set[str] = set()
        self._in_doubt = False  # after a fault, some of the chips are guessed

    def steps(self) -> Iterator[Told]:
        self._evidence.games += 1
        yield self._set_up(self._game), []
        for recorded in rounds_of(self._record.steps):
            yield from self._round(recorded)
            self._earlier += [recorded] * (len(self._earlier) <= _ROUNDS_KEPT)

    def _set_up(self, game: Game) -> Step:
        named, pools = rules_to_json(self._rules), dict(game.pools) or None
        new = msg.NewRequest(game.table.players, named, None, game.stacks, pools, game.round.dealer)
        return Step(Exchange(new, state_of(game), self._record.line), (game,))

    def _round(self, recorded: RecordedRound) -> Iterator[Told]:
        due, is_near = self._game, len(self._earlier) <= _ROUNDS_KEPT
        opening, earlier = (self._record.new, tuple(self._earlier)) if is_near else (None, ())
        passage = RecordPassage(self._rules, (due,), (), recorded, opening, earlier)
        start, course = self._followed(due, recorded)
        steps = _as_steps(course, recorded) if course else [_unfollowed(start, recorded)]
        found = list(self._misdeals(due, start, steps[:1], passage))
        yield from ((step, found) for step in steps[:1] if found)
        if course is None:
            self._take_up(start, start, recorded)
            return
        met = self._count(course, recorded, dealt_well=not found)
        if self._laws:
            self._judge_laws(course, recorded)
        later, faults = steps[bool(found) :], []
        if course.broke:
            parting, last = parting_of(self._logic, course, recorded, steps)
            later, steps = _ending_with(later, last), _ending_with(steps, last)
            passage = attrs.evolve(passage, points=(start,))
            faults = [self._deviation(parting, start, steps, passage, in_doubt=self._in_doubt)]
            self._take_up(start, course.games[-1], recorded)
        else:
            self._game = course.games[-1]
            if not found and not self._in_doubt:
                self._evidence.agree(passage, [*self._unconfirmed, *met])
        yield from ((step, faults if step is later[-1] else []) for step in later)

    def _judge_laws(self, course: Course, recorded: RecordedRound) -> None:
        """A user's laws get the states that the moves imply."""
        logic, start = self._logic, course.games[0]
        due = [] if course.broke else list(forced_from(logic, course.games[-1]))[1:]
        steps = _as_steps(attrs.evolve(course, games=[*course.games, *due]), recorded)
        before = state_of(start)
        for place, step in enumerate(steps, 1):
            request, reply, _ = step.exchange
            if isinstance(reply, msg.Refused):
                # The forced moves that were left out may have come after the refusal.
                state = before if replace(before, legal=None) == reply.state else reply.state
                moves = [SingleMove(state, request, replace(reply, state=state))]
            else:
                after = state_of(step.games[-1], logic.legal_moves(step.games[-1]))
                moves, before = list(single_moves(before, step, logic, after)), after
            judged, breaches = judge_by_laws(self._laws, moves)
            self._evidence.checks.update(judged)
            for each in breaches:
                so_far = tuple(steps[:place])
                game = tuple(s.exchange for s in (self._set_up(start), *so_far))
                self._evidence.add(
                    Deviation(each, self._rules, game, so_far, start, step=request.id)
                )

    def _followed(self, due: Game, recorded: RecordedRound) -> tuple[Game, Course | None]:
        """A record names no dealer. If only another's deal explains the round, that seat dealt."""
        seats, deal = due.round.seats, recorded.deal
        if deal is None or deal.hands is None or deal.turned is None:
            return due, follow_round(self._logic, due, recorded)
        dealt_in = tuple(seat for seat, hand in enumerate(deal.hands) if hand)
        others = [s for s in range(due.table.players) if s != due.round.dealer]
        tried: list[tuple[Game, Course]] = []
        for start in (due, *(setups.reseated(due, each, seats) for each in others)):
            faults = deal_faults(start, deal.hands, deal.turned)
            if {*dealt_in} != {*seats} or any(f.rules[0][0] in "18" for f in faults):
                return due, None
            tried.append((start, follow_round(self._logic, start, recorded)))
            moves = sum(isinstance(each.step, msg.MoveRequest) for each in recorded.steps)
            if not tried[0][1].broke or (
                tried[0][1].broke == "expect" and not _names_dealer(recorded)
            ):
                break
            if not tried[-1][1].broke and not faults and (moves > 1 or _names_dealer(recorded)):
                return tried[-1]
        return tried[0]

    def _misdeals(
        self, due: Game, start: Game, steps: list[Step], passage: Passage
    ) -> Iterator[Deviation]:
        if start is not due:
            parting = wrong_dealer(due, start.round.dealer)
            yield self._deviation(parting, start, steps, passage, in_doubt=self._in_doubt)
        if steps and isinstance(steps[0].exchange.reply, msg.Dealt):
            faults, cards = judge_cards(start, steps[0].exchange, self._evidence)
            for each in faults:
                in_doubt = self._in_doubt and "7.10" in each.fault.rules
                yield self._deviation(each, start, steps, cards, in_doubt=in_doubt)

    def _deviation(
        self, parting: Parting, start: Game, steps: list[Step], passage: Passage, *, in_doubt: bool
    ) -> Deviation:
        game = tuple(step.exchange for step in (self._set_up(start), *steps))
        deviation = Deviation(
            parting,
            self._rules,
            game,
            tuple(steps),
            start,
            passage,
            in_doubt,
            step=game[-1].request.id,
        )
        self._evidence.add(deviation)
        return deviation

    def _count(self, course: Course, recorded: RecordedRound, *, dealt_well: bool) -> list[str]:
        """Count what the round's steps confirm, and give all the rules that it meets."""
        games, checks, counted = course.games, self._evidence.checks, 0
        if recorded.deal:
            dealing = [DEAL_RULES[self._rules.deal], turned_rule(games[0]), *pack_rules(games[0])]
            checks.update(["1.6", *["8.2", *dealing] * dealt_well])
            self._unconfirmed |= {"7.9", "7.10", "7.11"} & {e.rule for e in games[0].events}
        met = [rules_met(*step) for step in pairwise(games)]
        for each, at in zip(recorded.steps, course.places, strict=False):
            confirms = isinstance(each.step, Expect) and each.step.stacks
            if confirms or at == course.places[-1]:
                since, counted = list(chain(*met[counted:at])), at
                self._unconfirmed.update({*since} - _SEEN_IN_MOVES)
                checks.update(filter(_SEEN_IN_MOVES.__contains__, since))
            if confirms:
                checks.update(self._unconfirmed)
                self._unconfirmed = set()
        return list(chain(*met))

    def _take_up(self, start: Game, last: Game, recorded: RecordedRound) -> None:
        """Go on to the next round with the record's stacks, and pools that go with them."""
        final = recorded.steps[-1].step
        seen = seen_chips(start, last, final if isinstance(final, Expect) else Expect())
        game = attrs.evolve(setups.with_chips(start, seen), table=last.table, events=())
        dealt = recorded.next_deal.step if recorded.next_deal else None
        hands = dealt.hands if isinstance(dealt, msg.DealRequest) else None
        seats = tuple(s for s in start.round.seats if hands and hands[s]) or start.round.seats
        if self._rules.broke != "sits-out" or len(seats) < 2:
            seats = start.round.seats
        following = attrs.evolve(start.round, number=start.round.number + bool(recorded.deal))
        dealer = last.round.dealer if last.phase == "deal" and last is not start else None
        game = attrs.evolve(game, round=following)
        dealer = dealer if dealer in seats else seats[0] if recorded.deal else start.round.dealer
        self._game = setups.reseated(game, dealer, seats)
        self._in_doubt, self._unconfirmed = True, set()


def _names_dealer(recorded: RecordedRound) -> bool:
    return any(isinstance(e.step, Expect) and e.step.dealer is not None for e in recorded.steps)


def _ending_with(steps: list[Step], last: Step) -> list[Step]:
    """A step that has games tells the latest step again, as the record has it end."""
    return [*steps[: -1 if last.games else None], last]


def _unfollowed(start: Game, recorded: RecordedRound) -> Step:
    return _deal_step(recorded.steps[0], start, state_of(start), ())


def _deal_step(each: RecordStep, start: Game, state: State, games: tuple[Game, ...]) -> Step:
    deal = each.step
    assert isinstance(deal, msg.DealRequest)
    reply = msg.Dealt(start.round.dealer, deal.hands or (), deal.turned or "", state)
    return Step(Exchange(replace(deal, id=each.number), reply, each.line), games)


def _as_steps(course: Course, recorded: RecordedRound) -> list[Step]:
    """Forced moves that were left out go with the step before them."""
    done = [
        (each, at)
        for each, at in zip(recorded.steps, course.places, strict=False)
        if not isinstance(each.step, Expect)
    ]
    ends = [at for each, at in done if not isinstance(each.step, RefusedStep)][1:]
    steps, following = [], iter([*ends, len(course.games)])
    for each, at in done:
        if isinstance(step := each.step, RefusedStep):
            reply = msg.Refused("", state_of(course.games[at]))
            steps.append(Step(Exchange(replace(step.request, id=each.number), reply, each.line)))
            continue
        games = tuple(course.games[at : next(following)])
        if isinstance(step, msg.MoveRequest):
            exchange = Exchange(replace(step, id=each.number), state_of(games[-1]), each.line)
            steps.append(Step(exchange, games))
        else:
            steps.append(_deal_step(each, course.games[0], state_of(games[-1]), games))
    return steps
