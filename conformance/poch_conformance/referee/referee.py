"""Judges a stream of exchanges: by the laws, and against the reference."""

from collections import Counter

import attrs
from msgspec.structs import replace

from poch_conformance.errors import InputError
from poch_conformance.misreadings.played_rules import logic_of
from poch_conformance.misreadings.rewire import Logic
from poch_conformance.properties import moves
from poch_conformance.properties.built_in import LAWS, PROPERTY_OF
from poch_conformance.properties.laws import Law, Violation, apply_laws
from poch_conformance.properties.own_laws import NO_LAWS, OwnLaws
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.messages import Exchange, State
from poch_conformance.protocol.rulesets import rules_from_json
from poch_conformance.protocol.states import state_in
from poch_conformance.referee import setups
from poch_conformance.referee.at_work import rules_at_work
from poch_conformance.referee.evidence import Deviation, Evidence
from poch_conformance.referee.follow import Followed
from poch_conformance.referee.partings import BrokenLaw, Crash, WrongCards, WrongDealer, WrongState
from poch_conformance.referee.passages import Passage
from poch_conformance.referee.ranks import judge_ranks
from poch_conformance.referee.result import Step
from poch_conformance.referee.single_moves import SingleMove, judge_by_laws, single_moves
from poch_conformance.referee.tracker import Tracker, WrongReply
from poch_conformance.referee.unjudged_steps import governing_rules, salvaged
from poch_ref import Game, InvalidSetup, RuleSet

_LONGEST_HISTORY = 8000  # exchanges kept of one game, so that any file fits in memory
_LONGEST_PRELUDE = 300  # exchanges kept of the games before the last, which may leave a trace
_NO_RULES = (
    "the game names no rule set. Give one with --rules, or find it with"
    " `poch identify --transcript`"
)
_NO_GAME = "these moves follow no `new` that gave a state"
_NOT_FOLLOWED = "the rules cannot follow this game: it was given chips or cards that they forbid"
_OF_LISTS = ("8.4", "8.5")
_STAND_ALONE = (*_OF_LISTS, "8.7")  # no earlier wrong reply excuses these
_EVERY_REPLY = ("9.1", "9.2", "9.4", "9.5")


class Referee:
    """Judges by `rules` or, if there are none, by the rule set that each game names.

    After each exchange, `found` holds its deviations, `found_own` those from a user's laws,
    `seen` the engine's last state, and `points` the reference's. `evidence_under` has the record
    of each rule set (None: laws only). `unjudged` is None if the exchange was compared with the
    reference, or if a fault that was found stands in the way; else it says why it was not.
    """

    def __init__(
        self,
        rules: RuleSet | None = None,
        own_laws: OwnLaws = NO_LAWS,
        evidence: Evidence | None = None,
        *,
        keeps_passages: bool = True,
    ) -> None:
        self.logic: Logic | None = None  # may stand in for that of `rules`
        self._keeps_passages = keeps_passages
        self._own_laws = own_laws.laws
        self.found_own: list[Deviation] = []
        self.evidence_under: dict[RuleSet | None, Evidence] = {}
        self.found: list[Deviation] = []
        self.seen: State | None = None
        self.unjudged: str | None = None
        self._obstacle: str | None = _NO_GAME  # why moves are not followed; None after a fault
        self._fixed = self._default = self._rules = rules
        self.evidence_under |= {rules: evidence} if evidence else {}
        self._use(rules)
        self._track: Tracker | None = None
        self._game: list[Exchange] = []
        self._earlier: list[Exchange] = []
        self._steps: list[Step] = []
        self._met: list[str] = []
        self._judged = Counter[tuple[str, ...]]()  # replies, by the laws that judged them
        self._laws_of: dict[bool, tuple[str, ...]] = {}  # of a right move, with a list or without
        self._replies = 0
        self._since_raise = 0
        self._trimmed = False
        self._last_right: State | None = None  # `seen`, if the reference had just that state
        self._asides: set[str] = set()  # what came in this round that should change nothing

    @property
    def points(self) -> tuple[Game, ...]:
        return self._track.points if self._track else ()

    @property
    def start(self) -> Game | None:
        """The game as it stood before the last deal that could be followed."""
        return self._track.start if self._track else None

    @property
    def dealt(self) -> msg.Dealt | None:
        return self._track.dealt if self._track else None

    def judge(self, exchange: Exchange, foreseen: Followed | None = None) -> Step:
        """The step has the exchange as it was judged: see `salvaged`.

        If the reply is as `foreseen`, the step is not worked out again.
        """
        self.found, self.found_own = [], []
        points, malformed = self.points, None
        if type(broken := exchange.reply) is msg.Broken and broken.salvaged:
            malformed, exchange = exchange, salvaged(points, exchange, broken)
        request, reply, _ = exchange
        step = Step(exchange)
        faults: list[WrongReply] = []
        if type(request) is msg.NewRequest:
            self._begin_game(request, reply)
        elif type(reply) is msg.Dealt or len(self._steps) > _LONGEST_HISTORY:
            self._begin_round()
        self._replies += 1
        if malformed and malformed is not exchange:
            self._record_malformed(malformed)
        self._game.append(exchange)
        self._steps.append(step)
        self.unjudged = None
        if type(reply) is msg.Broken:
            illegal = type(request) is not msg.NewRequest and _is_illegal(points, request)
            is_lost = reply.rule == "9.5" and type(request) is msg.MoveRequest and not points
            follows = is_lost and self._track is not None and self._track.in_doubt
            faults.append(WrongReply(Crash(reply, illegal), follows_fault=follows))
        elif type(request) is msg.MoveRequest or type(request) is msg.DealRequest:
            self._judge_play(step, faults, foreseen)
        elif isinstance(request, msg.NewRequest) and isinstance(reply, State):
            self._judge_new(step, faults, foreseen)
        elif isinstance(request, msg.RankRequest) and isinstance(reply, msg.Ranked):
            self._judge_ranks(exchange, request)
        elif isinstance(reply, msg.Viewed):
            self._asides.add("9.14")
        elif isinstance(reply, msg.Hello):
            self._judge_hello(reply)
        if faults:
            self.found = [
                self._record(fault, _governing(fault, points, request)) for fault in faults
            ]
            self.unjudged = None if self._track else self.unjudged
            self._obstacle = None if self._track else self._obstacle
        if type(reply) is msg.Broken:
            self._obstacle = None
            self._end_game()
        return step

    def _record_malformed(self, exchange: Exchange) -> None:
        """The game goes on, so this is kept apart from `found`, like a user's law."""
        assert isinstance(exchange.reply, msg.Broken)
        game, steps = (*self._game, exchange), (*self._steps, Step(exchange))
        self.found_own.append(
            Deviation(Crash(exchange.reply), self._rules, game, steps, self.start)
        )
        self._evidence.add(self.found_own[-1])

    def finish(self) -> dict[RuleSet | None, Evidence]:
        """Bring the evidence up to date, and give it for each rule set that has any."""
        if self._track:
            self._track.close()
        self._flush()
        self._evidence.catch_up()
        return {rules: e for rules, e in self.evidence_under.items() if e.games or e.groups}

    def _use(self, rules: RuleSet | None) -> None:
        self._rules, self._evidence = rules, self._evidence_of(rules)

    def _evidence_of(self, rules: RuleSet | None) -> Evidence:
        if (evidence := self.evidence_under.get(rules)) is None:
            evidence = self.evidence_under[rules] = Evidence(keeps_passages=self._keeps_passages)
        return evidence

    def _flush(self) -> None:
        checks = self._evidence.checks
        checks.update(self._met)
        for laws, replies in self._judged.items():
            for name in {*laws, *(PROPERTY_OF[each] for each in laws)}:
                checks[name] += replies
        checks.update(dict.fromkeys(_EVERY_REPLY, self._replies))
        self._met, self._judged, self._replies = [], Counter(), 0

    def _rules_for(self, request: msg.NewRequest | msg.RankRequest) -> RuleSet | None:
        return self._fixed or (rules_from_json(request.rules) if request.rules else self._default)

    def leave_game(self) -> None:
        """Follow no more of it: its next requests are not shown to the referee."""
        self.found = []
        self._end_game()

    def _end_game(self) -> None:
        if self._track:
            self._track.close()
        self._track = self.seen = None

    def _begin_game(self, request: msg.NewRequest, reply: object) -> None:
        if isinstance(reply, msg.Unsupported):  # nothing changed: the earlier game goes on
            return
        self._end_game()
        if (rules := self._rules_for(request)) is not self._rules or len(
            self._met
        ) > _LONGEST_HISTORY:
            self._flush()
            self._use(rules)
        self._trimmed = False
        self._earlier = self._earlier[-_LONGEST_PRELUDE:] + self._game
        self._game, self._steps, self._asides = [], [], set()

    def _begin_round(self) -> None:
        self._steps = self._steps[:1] if len(self._game) == 1 else []
        self._since_raise = 0
        if len(self._game) > _LONGEST_HISTORY:
            del self._game[1:]
            self._trimmed = True
        if len(self._met) > _LONGEST_HISTORY:
            self._flush()

    def _judge_hello(self, hello: msg.Hello) -> None:
        self._met.append("9.3")
        if self._fixed is None:
            self._default = _claimed(hello) if len(hello.rules) == 1 else None

    def _judge_new(self, step: Step, faults: list[WrongReply], foreseen: Followed | None) -> None:
        request, seen, _ = step.exchange
        assert isinstance(request, msg.NewRequest)
        assert isinstance(seen, State)
        self.seen, self._obstacle = seen, _NOT_FOLLOWED
        if self._rules is None:
            self.unjudged = self._obstacle = _NO_RULES
            return
        logic = self.logic or logic_of(self._rules)
        try:
            game = foreseen.before if foreseen else logic.set_up(self._rules, request)
        except InvalidSetup as error:
            self.unjudged = self._obstacle = f"the rules refuse this game's set-up: {error}"
            return
        passage = Passage(self._rules, (), (step.exchange,))
        faults += (WrongReply(e, passage) for e in setups.wrong_set_up(game, request, seen))
        if not faults and request.stacks is None:
            self._evidence.later(self._evidence.agree, passage, setups.setup_rules(game, request))
        self._evidence.games += 1
        self._met += ("9.7", *setups.setup_rules(game, request))
        game = setups.with_chips(foreseen.points[0] if foreseen else game, seen)
        step.games = (game,)
        self._track = Tracker(game, self._evidence, logic, dealer_is_set=request.dealer is not None)
        if seen.phase != "deal":
            self._track.lose()

    def _judge_ranks(self, exchange: Exchange, request: msg.RankRequest) -> None:
        rules = self._rules_for(request)
        evidence = self._evidence_of(rules)
        self.unjudged = None if rules else _NO_RULES.replace("game", "comparison")
        self.found = list(judge_ranks(rules, exchange, evidence))
        for deviation in self.found:
            evidence.add(deviation)
        self._asides.add("9.9")

    def _judge_play(self, step: Step, faults: list[WrongReply], foreseen: Followed | None) -> None:
        before, track = self.seen, self._track
        self.unjudged = self._obstacle
        if before is None:
            return
        in_doubt, is_right = bool(track and track.in_doubt), False
        if track is not None:
            if track.judge(step, faults, foreseen):
                self.unjudged, self._obstacle = None, _NOT_FOLLOWED
                is_right = bool(step.games) and not faults and not track.logic.replacements
            if self._asides and step.games and not faults:
                self._met += self._asides
                self._asides.clear()
        if law := self._judge_laws(before, step.exchange, is_right=is_right):
            faults[:] = _with_law(law, faults, in_doubt=in_doubt)
        if law and track:
            track.in_doubt = True
            if law.rule in ("8.2", "8.3"):
                track.lose()
        refused = type(step.exchange.reply) is msg.Refused
        if track and not track.points and self.seen and not refused:
            track.resume(before, self.seen)
        if self._own_laws:
            self._judge_own_laws(before, step, is_right=not faults)

    def _judge_own_laws(self, before: State, step: Step, *, is_right: bool) -> None:
        request, reply, _ = step.exchange
        moves, after = [SingleMove(before, request, reply)], state_in(reply)
        if after and after.made:
            if not (is_right and step.games and self._rules):
                return  # the states between the moves are not known
            logic = self.logic or logic_of(self._rules)
            moves = list(single_moves(before, step, logic, replace(after, made=None)))
        judged, breaches = judge_by_laws(self._own_laws, moves)
        self._met += judged
        self.found_own += (self._record(WrongReply(each)) for each in breaches)

    def _judge_laws(self, before: State, exchange: Exchange, *, is_right: bool) -> BrokenLaw | None:
        request, reply, _ = exchange
        if type(reply) is msg.Unsupported:
            return None
        # A move from one state of the plain reference to the next can break no law.
        kind = before.legal is None
        is_lawful = is_right and before is self._last_right and type(reply) is State
        if is_lawful and kind in self._laws_of:
            judged, broken = self._laws_of[kind], list[tuple[Law, Violation]]()
        else:
            judged, broken = apply_laws(LAWS, before, request, reply)
            self._laws_of |= {kind: judged} if is_lawful else {}
        self._judged[judged] += 1
        if type(reply) is not msg.Refused or (broken and broken[0][0].name == "8.3"):
            self.seen = state_in(reply)
            self._last_right = self.seen if is_right and not broken else None
        if (moved := type(reply) is State) and type(request) is msg.MoveRequest:
            self._since_raise = 0 if request.move.startswith("bet") else self._since_raise + 1
        for law, violation in broken:
            return BrokenLaw(law.name, *violation.args)
        try:
            moves.a_round_ends(self._since_raise if moved else 0)
        except Violation as endless:
            return BrokenLaw("8.7", *endless.args)
        return None

    def _record(self, fault: WrongReply, governed_by: frozenset[str] = frozenset()) -> Deviation:
        deviation = Deviation(
            fault.parting,
            self._rules,
            tuple(self._game),
            tuple(self._steps),
            start=self.start,
            passage=fault.passage,
            follows_fault=fault.follows_fault,
            opening=self._track.opening if self._track and not self._trimmed else None,
            earlier=tuple(self._earlier),
            governed_by=governed_by,
        )
        self._evidence.add(deviation)
        return deviation


def _is_illegal(points: tuple[Game, ...], request: msg.Request) -> bool:
    if not points or not isinstance(request, msg.MoveRequest | msg.DealRequest):
        return False
    return all(logic_of(game.table.rules).veto(game, request) for game in points)


def _governing(fault: WrongReply, points: tuple[Game, ...], request: msg.Request) -> frozenset[str]:
    if not isinstance(parting := fault.parting, Crash | BrokenLaw):
        return frozenset()
    beneath = parting.beneath if isinstance(parting, BrokenLaw) else None
    at_work = rules_at_work(beneath, points[0].table.rules) if beneath and points else ()
    return frozenset([*governing_rules(points, request), *at_work])


def _claimed(hello: msg.Hello) -> RuleSet | None:
    try:
        return rules_from_json(hello.rules[0])
    except InputError:
        return None


def _with_law(law: BrokenLaw, faults: list[WrongReply], *, in_doubt: bool) -> list[WrongReply]:
    """One reply gets one deviation: a broken law takes the place of the rules that led to it."""
    last = faults[-1].parting if faults else None
    if len(faults) > 1 and isinstance(last, WrongState) and last.aspect == "ending":
        faults = faults[:-1]  # it goes by chips that are lost
    if not faults or isinstance(faults[-1].parting, WrongCards | WrongDealer):
        return [*faults, WrongReply(law, None, in_doubt and law.rule not in _STAND_ALONE)]
    if law.rule in _OF_LISTS:  # the list was right, and the engine broke a rule of the game
        return faults
    above = attrs.evolve(law, beneath=faults[-1].parting)
    return [*faults[:-1], WrongReply(above, faults[-1].passage)]
