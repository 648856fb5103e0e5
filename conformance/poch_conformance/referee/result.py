"""What a run found. Every report is a view of a `Result`."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import attrs

from poch_conformance.protocol.account import Kind, Unjudged
from poch_conformance.protocol.messages import Exchange, State
from poch_conformance.referee.partings import Parting
from poch_ref import Game, RuleSet

Verdict = Literal["pass", "fail", "error"]
Status = Literal["pass", "fail", "not-reached", "not-applicable"]

SEARCHES = ("all", "hypothesis", "directed")  # what a check may play
MACHINE, GIVEN = "Hypothesis's state machine", "Hypothesis's comparisons of hands"  # kinds of case


@attrs.define
class Step:
    """An exchange, and the reference's account of it.

    `games` holds the reference's state after the request and after each forced move that the
    engine made, each with its events. It is empty for a request that changed nothing, and while
    the referee cannot follow the engine. `veto` is the rule and reason against an illegal move.
    """

    exchange: Exchange
    games: tuple[Game, ...] = ()
    veto: tuple[str, str] | None = None


class Row(NamedTuple):
    """A situation, what the rule gives there, and what the engine gave."""

    when: str
    rule: str
    engine: str


@attrs.frozen
class Behaviour:
    """The engine answers this question otherwise in so many `replies`, of those `tried`."""

    question: str
    rows: tuple[Row, ...]
    replies: int
    tried: int
    always: tuple[str, ...] = ()  # what all the wrong replies that were kept have in common


class ToRecord(NamedTuple):
    """For a baseline: the differences that are proved to explain a fault, or else games to pin."""

    plays: tuple[str, ...] = ()
    games: tuple[Exchange, ...] = ()


@attrs.frozen(kw_only=True)
class Failure:
    """A fault under the rule that it breaks, and the smallest game known to show it."""

    rule: str
    message: str
    expected: str = ""
    got: str = ""
    rule_set: RuleSet | None = None
    candidates: tuple[str, ...] = ()  # other rules that could be to blame, the likeliest first
    fits: tuple[str, ...] = ()  # explanations that the replies allow, but do not prove
    does: Behaviour | None = None  # what the engine does, unless an explanation is proved
    explanation: str | None = None  # a known misreading that the engine is proved to play
    option: str | None = None  # a line for the rule-set file under which this is right
    house_rule: str | None = None  # the id of `explanation`, if it may be declared
    unplayed: str | None = None  # a declared house rule that the engine does not play
    count: int = 1  # how many replies showed it
    line: int | None = None  # in a transcript: of the first reply that shows it
    step: int | None = None  # in a game record: which of that game's steps, from 1
    transcript: str | None = None  # where the game is saved
    law_file: str | None = None  # if `rule` names a user's law: the file that has it
    game: tuple[Exchange, ...] = attrs.field(default=(), repr=False)  # the last reply shows it
    steps: tuple[Step, ...] = attrs.field(default=(), repr=False)  # the last round of `game`
    parting: Parting | None = attrs.field(default=None, repr=False, eq=False)  # of the last reply
    involved: frozenset[str] = attrs.field(
        default=frozenset(), repr=False
    )  # rules that cannot pass
    expected_state: State | None = attrs.field(default=None, repr=False)
    sample: Mapping[str, Any] | None = attrs.field(default=None, repr=False)  # a shuffle's counts
    more_faults: tuple["Failure", ...] = ()  # other faults under the same rule
    repeatable: bool | None = True  # whether `game` failed again from a clean start; None: untried
    behind: tuple[str, ...] = ()  # the engine's other differences that have a part in the game
    # `rule_set` with all the engine's other differences, if it has any.
    judged_by: RuleSet | None = attrs.field(default=None, repr=False)
    marks: frozenset[str] = attrs.field(default=frozenset(), repr=False)  # see `Finding.marks`
    governed_by: frozenset[str] = attrs.field(default=frozenset(), repr=False)  # see `Deviation`
    known_as: str | None = attrs.field(default=None, repr=False)  # the game of a baseline's entry
    to_record: ToRecord | None = attrs.field(default=None, repr=False, eq=False)

    @property
    def faults(self) -> tuple["Failure", ...]:
        """This fault and the others under its rule, each by itself."""
        return (attrs.evolve(self, more_faults=()), *self.more_faults)


@attrs.frozen
class RuleResult:
    """`checks` counts the situations that could have shown the rule broken."""

    status: Status
    checks: int = 0
    reason: str | None = None  # why it was not reached or does not apply; what a pass leaves open
    behind: str | None = None  # the rule whose failure may be why it was not reached


def not_reached(reason: str, behind: str | None = None) -> RuleResult:
    return RuleResult("not-reached", reason=reason, behind=behind)


@attrs.frozen
class Known:
    """An entry of a baseline, and what came of playing its saved game again.

    It is `unused` under another rule set than its own, and `stale` if that declares its fault.
    """

    rule: str
    reason: str
    game: str
    status: Literal["failing", "unconfirmed", "mended", "stale", "unused"] = "unconfirmed"
    repeatable: bool = True
    plays: tuple[str, ...] = ()  # the differences that explain it
    pinned: str | None = None  # or else a file of games, whose replies may not change
    assertion: str | None = None  # of a user's law
    path: str | None = None  # of a leak, in the view
    unchecked: tuple[str, ...] = ()  # rules in which a new fault might pass for this one
    is_old: bool = attrs.field(default=False, eq=False)  # from before format 3

    @property
    def stands(self) -> bool:
        return self.status in ("failing", "unconfirmed")


@attrs.frozen
class Closest:
    """What an engine plays when it is asked for `asked`: these rules, with these misreadings.

    Those of the misreadings that can be declared are among the house rules of `rules`.
    """

    asked: RuleSet
    rules: RuleSet
    misreadings: tuple[str, ...] = ()
    unexplained: tuple[str, ...] = ()  # those that the engine breaks even under `rules`


@attrs.frozen(kw_only=True)
class Result:
    """The outcome of a check, an audit or a replay."""

    verdict: Verdict
    rules: Mapping[str, RuleResult] = attrs.field(repr=False)
    failures: tuple[Failure, ...] = ()
    requests: int = 0
    rule_sets: tuple[RuleSet, ...] = ()
    engine: str | None = None  # its name and version
    seed: int | None = None
    laws: Mapping[str, int] = attrs.field(factory=dict)  # replies judged, by property or own law
    cases: Mapping[str, int] = attrs.field(factory=dict)  # games played, by their kind
    notes: tuple[str, ...] = ()  # warnings, and what the run could and could not show
    statistics: tuple[str, ...] = ()  # those of the notes that say only how much was tested
    unjudged: tuple[Unjudged, ...] = ()  # what was given and not judged, up to a limit
    unjudged_counts: Mapping[Kind, int] = attrs.field(factory=dict)  # all of it, by kind
    error: str | None = None  # why the run neither passes nor fails
    partial: str | None = None  # why the run stopped early
    bad_status: bool = False  # a server answered with an HTTP status that ends a run (9.16)
    shortfall: str | None = None  # why it could not pass even if all was judged and right
    closest: tuple[Closest, ...] = ()  # for each rule set from which the engine differs
    selection: Mapping[str, tuple[str, ...]] = attrs.field(factory=dict)  # `only` and `skip`
    known: tuple[Known, ...] = ()
    objections: Mapping[str, str] = attrs.field(factory=dict)  # by rule: what else fails the run

    def excuses(self, rule: str) -> bool:
        """Whether the baseline lists this rule, and each fault that was found under it."""
        stands = any(entry.rule == rule and entry.stands for entry in self.known)
        return stands and all(fault.rule != rule for fault in self.new_faults)

    @property
    def new_faults(self) -> tuple[Failure, ...]:
        """Each fault that the baseline does not excuse, by itself."""
        every = (fault for failure in self.failures for fault in failure.faults)
        return tuple(fault for fault in every if not fault.known_as)

    @property
    def new_failures(self) -> tuple[Failure, ...]:
        return tuple(failure for failure in self.failures if not self.excuses(failure.rule))

    @property
    def passed(self) -> bool:
        return self.verdict == "pass"

    @property
    def exit_status(self) -> int:
        if not self.passed and self.bad_status:
            return 2
        return {"pass": 0, "fail": 1, "error": 2}[self.verdict]
