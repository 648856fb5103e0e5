"""Identification: from a live engine or a transcript to a verdict on each option."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from random import Random
from typing import Literal

import attrs

from poch_conformance.auditing import audit_exchanges
from poch_conformance.errors import InputError
from poch_conformance.identify import rule_set_space as spaces
from poch_conformance.identify.effects import Idle, effects_in, has_one_effect
from poch_conformance.identify.learner import Narrowing
from poch_conformance.identify.rule_set_space import Space, Spans
from poch_conformance.identify.search import Questioning, without_far_limits
from poch_conformance.identify.subject import TABLES, Observations, Subject, nearest
from poch_conformance.identify.symbolic_table import seating
from poch_conformance.live.session import OutOfRequests
from poch_conformance.options.records import RECORDS
from poch_conformance.protocol.account import Kind, Unjudged
from poch_conformance.protocol.link import Link, LinkDown
from poch_conformance.protocol.messages import Exchange, Hello
from poch_conformance.referee.result import Failure
from poch_ref import RuleSet
from poch_ref.options import OPTIONS

Status = Literal["decided", "alike", "no-effect", "undecided", "fits-no-value"]

REQUESTS = 50_000

_LEAST_IF_UNFIT = 2000  # requests
_USUAL_CHIPS = 100


@attrs.frozen
class OptionVerdict:
    """`left` has the values that fit. `shown` is what narrowed them last, or what conflicts."""

    status: Status
    left: Spans
    shown: tuple[Narrowing, ...] = ()
    reason: str | None = None  # why it has no effect, or how else it was decided
    deviations: tuple[Failure, ...] = ()


@attrs.frozen(kw_only=True)
class Identification:
    """`rules` is the nearest rule set, and `deviations` are the engine's departures from it."""

    rules: RuleSet
    fits: bool
    options: dict[str, OptionVerdict]
    bases: Spans
    deviations: tuple[Failure, ...]
    requests: int
    rounds: int
    engine: str | None = None
    seed: int | None = None
    unjudged: tuple[Unjudged, ...] = ()
    unjudged_counts: Mapping[Kind, int] = attrs.field(factory=dict)
    partial: str | None = None
    exchanges: Iterable[Exchange] = attrs.field(default=(), repr=False)  # may be read again

    @property
    def exit_status(self) -> int:
        return 1 if not self.fits else 2 if self.partial or self.unjudged else 0


def identify_engine(
    link: Link,
    seed: int,
    requests: int = REQUESTS,
    progress: Callable[[str], None] = lambda _: None,
) -> Identification:
    """Find the rule set that the engine plays by default. Raises InputError if it plays none."""
    subject = Subject(link, requests)
    # Where no options fit, some never settle, and house rules need the rest of the requests.
    subject.limit_if_unfit = max(_LEAST_IF_UNFIT, requests / 8)
    found = conclude(subject, subject.sizes, study(subject, seed, progress))
    engine = f"{link.hello.name} {link.hello.version}"
    return attrs.evolve(found, engine=engine, seed=seed, requests=link.sent)


def study(subject: Subject, seed: int, progress: Callable[[str], None]) -> str | None:
    """Question the engine. Gives the reason if that had to stop early."""
    try:
        with suppress(OutOfRequests):
            Questioning(subject, Random(seed)).run(progress)
        subject.review()
    except KeyboardInterrupt:
        return "The run was interrupted."
    except LinkDown as error:
        subject.review()
        return str(error)
    return None


def identify_transcript(exchanges: Iterable[Exchange]) -> Identification:
    """Find the rule set of these games, whichever they name."""
    evidence, partial = Observations(), None
    try:
        for exchange in exchanges:
            evidence.take(exchange)
            evidence.review(least=8)
        evidence.review()
    except KeyboardInterrupt:
        partial = "The run was interrupted."
    hello = next((e.reply for e in evidence.exchanges if isinstance(e.reply, Hello)), None)
    engine = f"{hello.name} {hello.version}" if hello else None
    return attrs.evolve(conclude(evidence, TABLES, partial), engine=engine)


def conclude(evidence: Observations, sizes: Sequence[int], partial: str | None) -> Identification:
    learner = evidence.learner
    if not learner.rounds and not learner.partings:
        cause = partial or "No round was dealt under the engine's default rules."
        raise InputError(f"Nothing could be identified. {cause}")
    space, fits = evidence.likeliest, not (learner.partings or learner.loose)
    rules = _with_starting_chips(nearest(space), space)
    deviations = () if fits else audit_exchanges(evidence.exchanges, rules).failures
    usable = [size for size in sizes if space & seating(size)]
    return Identification(
        rules=rules,
        fits=fits,
        options={name: _verdict(name, evidence, rules, usable, deviations) for name in OPTIONS},
        bases=() if "base" in learner.loose else spaces.spans(learner.space, "base"),
        deviations=deviations,
        requests=len(evidence.exchanges),
        rounds=learner.rounds,
        partial=partial,
        exchanges=evidence.exchanges,
    )


def _with_starting_chips(rules: RuleSet, space: Space) -> RuleSet:
    """1.8 allows any number. If the engine always has the same, and not the usual, say which."""
    first, last = spaces.spans(
        spaces.freed(spaces.just(rules), "start_chips") & space, "start_chips"
    )[-1]
    is_own = first == last and rules.base != "boxed" and last not in (0, _USUAL_CHIPS)
    return attrs.evolve(rules, start_chips=last) if is_own else rules


def _verdict(
    name: str,
    evidence: Observations,
    rules: RuleSet,
    sizes: list[int],
    deviations: Sequence[Failure],
) -> OptionVerdict:
    learner = evidence.learner
    own = tuple(each for each in deviations if each.rule in RECORDS[name].own_rules)
    if name in learner.loose:
        own = tuple(f for f in deviations if f in own or (f.option or "").startswith(f"{name} ="))
        demands = list(learner.demands[name].values())
        return OptionVerdict("fits-no-value", (), _conflict(name, demands, rules), deviations=own)
    if own or any(name in each.cures for each in learner.mismatches):  # the latter: if cut short
        return OptionVerdict("fits-no-value", (), deviations=own)
    left = spaces.spans(learner.space, name)
    shown = (learner.narrowed[name],) if name in learner.narrowed else ()
    if name in spaces.agreed(learner.space):
        return OptionVerdict("decided", left, shown)
    found = effects_in(_as_written(learner.space, name, rules), name, sizes)
    if not has_one_effect(found):
        return OptionVerdict("undecided", left, shown)
    reasons = sorted(each.reason for each in found if isinstance(each, Idle))
    return (
        OptionVerdict("no-effect", left, (), reasons[0])
        if reasons
        else OptionVerdict("alike", left, shown)
    )


def _as_written(space: Space, name: str, rules: RuleSet) -> Space:
    """The space with the written base, and for `leftover` with the written lack of a limit."""
    space &= spaces.having({"base": rules.base})
    return without_far_limits(space, ["rounds"] if name == "leftover" else [])


def _conflict(name: str, demands: list[Narrowing], rules: RuleSet) -> tuple[Narrowing, ...]:
    """The first game against the nearest value, and the first against what that game wants."""
    code = spaces.code_of(name, getattr(rules, name))
    against = next((each for each in demands if not spaces.holds(each.after, code)), None)
    if against is None:
        return ()
    wanted = against.after[0][0]
    return (against, *[each for each in demands if not spaces.holds(each.after, wanted)][:1])
