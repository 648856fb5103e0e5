"""What a search is asked to do, and what it saw."""

import math
from collections import Counter

import attrs

from poch_conformance.checking.shuffle import Sample
from poch_conformance.live.declined import Declined
from poch_conformance.live.own_seats import OwnSeats
from poch_conformance.privacy.findings import Privacy
from poch_conformance.properties.own_laws import NO_LAWS, OwnLaws
from poch_conformance.protocol.messages import Exchange
from poch_conformance.referee.evidence import Evidence
from poch_ref import RuleSet


@attrs.define
class Carried:
    """What one leg of a search hands to the next."""

    spent: dict[str, float] = attrs.Factory(dict)  # by activity, for each part of its share
    fatal: set[str] = attrs.Factory(set)  # illegal moves that end the adapter's process
    excluded: set[str | RuleSet] = attrs.Factory(set)  # see `Exclusions`

    def merge(self, other: "Carried") -> None:
        self.spent |= other.spent
        self.fatal |= other.fatal
        self.excluded |= other.excluded


@attrs.frozen
class Task:
    """One process's part of the search: it is the `part`th of `parts`, counted from 0.

    A search goes in *legs*. One ends `patience` requests after its first wrong reply, and the next
    is judged by `played`: the rules as the engine was then found to play them.
    """

    rules: RuleSet
    seed: int
    requests: float
    seconds: float = math.inf
    long: bool = False
    laws: OwnLaws = NO_LAWS
    search: str = "all"
    part: int = 0
    parts: int = 1
    played: RuleSet | None = None
    rivals: tuple[RuleSet, ...] = ()  # to `played`, that replies may rule out
    to_split: tuple[RuleSet, ...] = ()  # those of them for which games are made on purpose
    to_repeat: tuple[tuple[Exchange, ...], ...] = ()  # games that `played` has made right
    patience: float = math.inf
    leg: int = 0
    budget: float = 0  # of all the legs together, if there are several
    carried: Carried = attrs.Factory(Carried)
    exit_first: bool = False  # it ends soon after the first failure that is not known
    names_rules: bool = True  # else the engine plays its own default
    records: bool = False  # the search keeps its games, for a baseline to pin


@attrs.define
class Survey:
    """What a search saw. `stopped` says why it ended early, `unfinished` what it left undone."""

    evidence: Evidence = attrs.Factory(Evidence)
    sample: Sample = attrs.Factory(Sample)
    cases: Counter[str] = attrs.Factory(Counter)
    unfinished: set[str] = attrs.Factory(set)
    dealt: Counter[str] = attrs.Factory(Counter)  # each card, in every shuffled deal, valid or not
    unseated: set[int] = attrs.Factory(set)  # tables that the adapter claims, but does not set up
    first_deal: tuple[Exchange, ...] = ()
    exchanges: list[Exchange] = attrs.Factory(list)  # if the task `records`
    requests: int = 0
    rounds: int = 0  # that were played to their end
    declined: Declined = attrs.Factory(Declined)
    carried: Carried = attrs.Factory(Carried)
    own_seats: OwnSeats = attrs.Factory(OwnSeats)
    privacy: Privacy = attrs.Factory(Privacy)
    paused: bool = False  # the leg ended before its requests did
    hopeless: bool = False  # and that was because nearly every reply was wrong
    exited: bool = False  # the search ended at its first failure
    lists_moves: bool = False
    stopped: str | None = None
    interrupted: bool = False
    bad_status: bool = False  # of a worker's link

    def merge(self, other: "Survey") -> None:
        self.evidence.merge(other.evidence)
        self.sample.merge(other.sample)
        self.cases.update(other.cases)
        self.dealt.update(other.dealt)
        self.unfinished |= other.unfinished
        self.unseated |= other.unseated
        self.first_deal = self.first_deal or other.first_deal
        self.exchanges += other.exchanges
        self.requests += other.requests
        self.rounds += other.rounds
        self.declined.merge(other.declined)
        self.carried.merge(other.carried)
        self.own_seats.merge(other.own_seats)
        self.privacy.merge(other.privacy)
        self.paused |= other.paused
        self.hopeless |= other.hopeless
        self.lists_moves |= other.lists_moves
        self.stopped = self.stopped or other.stopped
        self.interrupted |= other.interrupted
        self.bad_status |= other.bad_status
