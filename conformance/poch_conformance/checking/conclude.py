"""From what a search saw to failures and notes."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

import attrs

from poch_conformance.checking.earned import behind, open_readings, rules_behind
from poch_conformance.checking.known_faults import KnownFault, rules_in_doubt, sorted_out
from poch_conformance.checking.legs import try_the_last_guesses
from poch_conformance.checking.pins import spread
from poch_conformance.checking.search import CUT_SHORT, SMALL_GAMES
from poch_conformance.checking.shrink import Shrinker
from poch_conformance.checking.shuffle import DOUBT, FALSE_ALARM
from poch_conformance.checking.survey import Survey, Task
from poch_conformance.diagnosis.doubt import candidates, involved
from poch_conformance.diagnosis.finding import Finding
from poch_conformance.diagnosis.inquiry import Inquiry
from poch_conformance.generate import small_games
from poch_conformance.misreadings.house_rules import (
    with_declared,
)
from poch_conformance.misreadings.misreading import known_misreadings
from poch_conformance.misreadings.played_rules import (
    house_rules_in,
    misreadings_in,
    new_game,
    with_misreadings,
)
from poch_conformance.misreadings.rewire import UNPLAYABLE
from poch_conformance.options.combinations import table_sizes
from poch_conformance.privacy import peeking
from poch_conformance.protocol.link import Link
from poch_conformance.protocol.valid_deals import DEAL_RULES, pack_rules
from poch_conformance.referee.referee import Referee
from poch_conformance.referee.result import (
    Closest,
    Failure,
    RuleResult,
    Step,
    ToRecord,
    not_reached,
)
from poch_conformance.report.failures import as_asked
from poch_conformance.spec.rules import rule_order
from poch_ref import RuleSet
from poch_ref.equipment import SUITS
from poch_ref.options import OPTIONS

_OFTEN = 40  # if each other card came so often, one that never came is not there


@attrs.frozen
class Conclusion:
    """What came of one rule set. `unearned` is as in `summarise`."""

    survey: Survey
    failures: list[Failure]
    unexplained: list[Finding]
    unearned: dict[str, RuleResult]
    closest: Closest | None


def conclude(
    link: Link,
    task: Task,
    survey: Survey,
    inquiry: Inquiry,
    limit: int,
    known: Sequence[KnownFault],
    unshrunk: Collection[str],
) -> Conclusion:
    """Each new finding gets its smallest game. `limit` bounds `link.sent`."""
    try:
        if not survey.stopped:
            try_the_last_guesses(link, task, inquiry, link.sent + (limit - link.sent) // 3)
            survey.evidence = inquiry.evidence
        findings = inquiry.findings()
    except KeyboardInterrupt:  # it ends the run, but must not cost what the search found
        survey.stopped, survey.interrupted = "interrupted", True
        findings = inquiry.findings()
    played, excused = inquiry.played, dict(sorted_out(findings, known))
    findings = list(excused)
    rest = [each for each in findings if each.rules == played]
    new = [each for each in findings if not excused[each] and each.rule not in unshrunk]
    later = sorted(new, key=_first_request)[1:] if survey.exited else []
    findings.sort(key=lambda each: each.rule in ("9.1", "9.2"))  # these may end the link
    failures, unearned = (
        list[Failure](),
        dict(open_readings(played, survey, is_hindered=bool(rest))),
    )
    for finding in later:
        lost = not_reached("a later wrong reply was not looked into")
        unearned |= dict.fromkeys((finding.rule, *candidates(finding), *involved(finding)), lost)
        unearned |= dict.fromkeys(rules_behind(finding), lost)
    wanted = [each for each in findings if each not in later]
    for place, finding in enumerate(wanted):
        share = (limit - link.sent) // (len(wanted) - place)
        others = [each for each in findings if each is not finding]
        part = attrs.evolve(task, played=finding.rules)
        shrinker = Shrinker(link, part, finding, link.sent + share, others)
        try:
            if finding in new and not survey.interrupted:
                shrinker.shrink()
        except KeyboardInterrupt:
            survey.stopped, survey.interrupted = "interrupted", True
        failure = _for_a_baseline(shrinker.best, finding, excused[finding], task, survey)
        failures.append(as_asked(failure, task.rules, findings))
        unearned |= dict.fromkeys(rules_behind(finding), behind(failures[-1].rule))
    if survey.sample.sensitivity() is not None:
        survey.evidence.checks["2.12"] += survey.sample.size
    if doubt := survey.sample.bias(DOUBT):
        reason = f"needs more requests, to tell whether {doubt.message}"
        unearned["2.12"] = not_reached(reason)
    failures = _with_shuffle(failures, attrs.evolve(task, played=played), survey)
    judged_by = None if played == task.rules else played
    failures += (
        attrs.evolve(e, rule_set=task.rules, judged_by=judged_by) for e in survey.privacy.failures()
    )
    failures = [each if each.parting else _of_many_games(each, known, task) for each in failures]
    if why := survey.privacy.why_no_pass(has_computer_players=bool(survey.own_seats.choosing)):
        unearned["2.13"] = not_reached(why)
    closest = _closest(inquiry, failures) if failures and not later else None
    return Conclusion(survey, failures, rest, unearned, closest)


def _first_request(finding: Finding) -> int:
    return min(each.game[-1].request.id for each in finding.deviations)


def _for_a_baseline(
    failure: Failure, finding: Finding, known: KnownFault | None, task: Task, survey: Survey
) -> Failure:
    """If nothing explains a known fault, it leaves more rules in doubt than it is blamed on."""
    plays = tuple(map(str, finding.explanations[0])) if finding.is_proved else ()
    if task.records and (known is None or known.entry.is_old):
        games = () if plays else tuple(spread(finding, survey.exchanges))
        failure = attrs.evolve(failure, to_record=ToRecord(plays, games))
    is_explained = known.explanation if known else plays
    if (known or task.records) and not is_explained:
        hidden = rules_in_doubt([*finding.examined, *finding.consequences])
        failure = attrs.evolve(failure, involved=failure.involved | hidden)
    return attrs.evolve(failure, known_as=known.entry.game if known else None)


def _of_many_games(failure: Failure, known: Sequence[KnownFault], task: Task) -> Failure:
    entry = next((each.entry.game for each in known if each.is_behind(failure)), None)
    return attrs.evolve(failure, known_as=entry, to_record=ToRecord() if task.records else None)


def _closest(inquiry: Inquiry, failures: list[Failure]) -> Closest:
    """Each failing game is judged again under it, so what it says that it accepts, it does."""
    asked, played = inquiry.asked, inquiry.played
    ids = tuple(each.id for each in misreadings_in(played))
    rules = with_declared(with_misreadings(played, ()), ids)
    left = [each for each in failures if not _is_accepted(each, rules)]
    broken = {rule for each in left for rule in (each.rule, *each.candidates)}
    if left:  # a real difference can look like a part of a fault that nothing explains
        broken |= {each.rule(played) for each in inquiry.withdrawn}
    found = tuple(each for each in ids if each not in house_rules_in(asked))
    return Closest(asked, rules, found, tuple(sorted(broken, key=rule_order)))


def _is_accepted(failure: Failure, rules: RuleSet) -> bool:
    """Only a known difference can be accepted: no one game shows an unfair shuffle, say."""
    if failure.marks.isdisjoint([*OPTIONS, *known_misreadings()]) or failure.rule[0] in "89":
        return False
    referee = Referee(rules)
    with suppress(*UNPLAYABLE):
        return not any(referee.judge(exchange) and referee.found for exchange in failure.game)
    return False


def _with_shuffle(failures: list[Failure], task: Task, survey: Survey) -> list[Failure]:
    """Add what only many deals show: an unfair shuffle, or cards that the pack lacks."""
    game, bias = survey.first_deal, survey.sample.bias()
    if not game:
        return failures
    rules, played = task.rules, task.played or task.rules
    table = new_game(played, table_sizes(played)[0])
    misdeals = [each for each in failures if each.rule in DEAL_RULES.values()]
    missing = [card for card in table.pack if not survey.dealt[card]]
    whole_ranks = len(missing) == len(SUITS) * len({card[0] for card in missing})
    others_mix = all(survey.dealt[card] > _OFTEN for card in table.pack if card not in missing)
    sample: dict[str, object] = {"requests": survey.requests, "seed": task.seed}
    sample |= survey.sample.to_json() if bias else {}
    failure = Failure(
        rule="2.12",
        message="",
        rule_set=rules,
        game=game,
        steps=tuple(map(Step, game)),
        sample=sample,
    )
    varied = len(survey.sample.deals) >= survey.sample.size / 2
    if missing and others_mix and varied and (misdeals or (whole_ranks and bias)):
        lacking = attrs.evolve(
            failure,
            rule=pack_rules(table)[0],
            message=f"the engine never deals {' '.join(missing)}",
            expected=f"the {len(table.pack)} cards of {table.table.pack.name}",
            got=f"{len(table.pack) - len(missing)} of them",
            candidates=("2.12", *(each.rule for each in misdeals)),
        )
        return [lacking, *(each for each in failures if each not in misdeals)]
    if bias is None:
        return failures
    return [
        *failures,
        attrs.evolve(failure, message=bias.message, expected=bias.expected, got=bias.got),
    ]


def statistics_of(survey: Survey) -> Iterator[str]:
    """How much the tests of chance could have shown."""
    if (share := survey.sample.sensitivity()) is not None:
        yield (
            f"{survey.sample.size:,} shuffled deals were tested, with a false-alarm chance under"
            f" {FALSE_ALARM:g}. A card that comes to the eldest about {share:.0%} too often would"
            " show, and so would a smaller bias of many cards."
        )
    if pairs := survey.privacy.peeks.pairs.total():
        yield (
            f"In {pairs:,} pairs of twin games, the computer players were tested for using hidden"
            f" cards (2.13), with a false-alarm chance under {peeking.FALSE_ALARM:g}."
        )


def notes_on(survey: Survey, *, long: bool) -> Iterator[str]:
    """What the search could and could not have shown."""
    if own := survey.own_seats.note_for_report():
        yield own
    if survey.unseated:
        sizes = ", ".join(map(str, sorted(survey.unseated)))
        yield f"The adapter answered `unsupported` to a table of {sizes}, which went unchecked."
    if unused := survey.declined.always():
        names = ", ".join(f"`{each}`" for each in unused)
        yield f"The adapter claims {names}, but answered `unsupported` to every use."
    if not long:
        return
    bound = f"{small_games.SEATS} seats with up to {small_games.CHIPS} chips each"
    if not survey.cases[SMALL_GAMES]:
        yield f"To play every line of betting for {bound} needs: {', '.join(small_games.NEEDS)}."
    elif SMALL_GAMES in survey.unfinished or survey.cases[CUT_SHORT]:
        yield f"The lines of betting for {bound} were not all played to their end."
    else:
        yield (
            f"Complete within the bound: all {survey.cases[SMALL_GAMES]:,} lines of betting for"
            f" {bound} (besides any sweepstake prize that the deal must pay; stakes up to"
            f" {small_games.CHIPS})."
        )
