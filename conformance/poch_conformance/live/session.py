"""A live engine under one rule set: every request goes past the referee, within a budget."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random

from poch_conformance.errors import InputError
from poch_conformance.generate.offer import Offer
from poch_conformance.live.foresight import Foresight
from poch_conformance.misreadings.played_rules import logic_of
from poch_conformance.options.combinations import table_sizes
from poch_conformance.properties.own_laws import NO_LAWS, OwnLaws
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.link import Link
from poch_conformance.protocol.messages import Exchange, State
from poch_conformance.protocol.rulesets import rules_from_json, rules_to_json
from poch_conformance.referee.evidence import Deviation, Evidence
from poch_conformance.referee.follow import Followed
from poch_conformance.referee.referee import Referee
from poch_conformance.referee.result import Step
from poch_ref import Game, RuleSet


class OutOfRequests(Exception):
    """The budget is spent."""


def claimed_rules(hello: msg.Hello) -> list[RuleSet]:
    if not hello.rules:
        raise InputError(
            "The adapter claims no rule set. Run `poch identify` to find the one that it plays,"
            " then give that with --rules, or list it in the reply to `hello`."
        )
    try:
        return list(dict.fromkeys(map(rules_from_json, hello.rules)))
    except InputError as error:
        raise InputError(f"A rule set in the reply to `hello` is not valid: {error}") from None


def as_claimed(hello: msg.Hello, rules: RuleSet) -> msg.RulesJson:
    """The rule set in the adapter's own words, if it claims it: it may compare the JSON."""
    for claim in hello.rules:
        with suppress(InputError):
            if rules_from_json(claim) == rules:
                return claim
    return rules_to_json(rules)


class Session(Offer):
    """`limit` is the value of `link.sent` at which to stop. `watch` sees every exchange.

    Replies are judged by `rules`. If the engine is known to differ, requests still name `asked`.
    """

    step: Step  # the latest that was judged

    def __init__(
        self,
        link: Link,
        rules: RuleSet,
        limit: float,
        random: Random,
        laws: OwnLaws = NO_LAWS,
        evidence: Evidence | None = None,
        *,
        asked: RuleSet | None = None,
    ) -> None:
        asked = asked or rules
        sizes = sorted({*table_sizes(rules)} & {*table_sizes(asked)} & {*link.hello.players})
        super().__init__(rules, as_claimed(link.hello, asked), sizes, frozenset(link.hello.can))
        self.link, self.limit, self.random = link, limit, random
        self.referee = Referee(rules, laws, evidence)
        self._foresight = Foresight(rules, logic_of(rules))
        self.logic = self.referee.logic = self._foresight.logic
        self.evidence = self.referee.evidence_under[rules]
        self.watch: Callable[[Exchange], None] | None = None
        self._dealer_is_set = False
        self._seeds: set[int] = set()

    @property
    def is_ahead(self) -> bool:
        """Whether the last reply that `ask` gave was only the one that is due."""
        return False

    @property
    def points(self) -> tuple[Game, ...]:
        """Where the game may stand after the last reply. `seen` and `found` are of that too."""
        return self.referee.points

    @property
    def seen(self) -> State | None:
        return self.referee.seen

    @property
    def found(self) -> Sequence[Deviation]:
        return self.referee.found

    @property
    def game(self) -> Game | None:
        """Where the game stands, or None while the referee cannot follow the engine."""
        points = self.points
        return points[0] if points else None

    def ask(self, request: msg.Request) -> msg.Reply:
        if self.link.sent + 2 > self.limit:  # a restart would add a `hello`
            raise OutOfRequests
        self.link.send(request)
        try:  # while the engine works
            foreseen = self._foresee(request)
            self.evidence.catch_up()
        except BaseException:  # the reply would be taken for the next request's
            self.link.restart()
            raise
        self._judge(Exchange(request, self.link.receive(request)), foreseen)
        return self.step.exchange.reply

    def _foresee(self, request: msg.Request) -> Followed | None:
        points = self.points
        return self._foresight.of(points[0] if len(points) == 1 else None, request)

    def _judge(self, exchange: Exchange, foreseen: Followed | None) -> None:
        referee = self.referee
        self.step = step = referee.judge(exchange, foreseen)
        if not referee.found and not (foreseen and step.games is foreseen.games):
            self._foresight.learn(step, referee.points)
        if self.watch:
            self.watch(step.exchange)

    def start(self, wanted: msg.NewRequest) -> bool:
        """Begin a game with as much of this set-up as the engine can take."""
        request = msg.NewRequest(
            wanted.players,
            self.named,
            wanted.seed,
            wanted.stacks if "stacks" in self.can else None,
            wanted.pools if "pools" in self.can else None,
            wanted.dealer if "dealer" in self.can else None,
        )
        self._dealer_is_set = request.dealer is not None
        return isinstance(self.ask(request), State)

    def takes_deal(self, game: Game) -> bool:
        """Whether cards may be supplied now: only where it is known who deals (9.11)."""
        return "deal" in self.can and (game.round.number > 1 or self._dealer_is_set)

    def fresh_seed(self) -> int:
        while (seed := self.random.getrandbits(31)) in self._seeds:
            pass
        self._seeds.add(seed)
        return seed
