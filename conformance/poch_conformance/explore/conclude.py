"""From what a search saw to failures and notes."""

from collections.abc import Callable, Collection, Iterator

import attrs

from poch_conformance.explore import exhaustive
from poch_conformance.explore.search import SMALL_GAMES, Survey
from poch_conformance.explore.shrink import Shrinker
from poch_conformance.explore.shuffle import FALSE_ALARM
from poch_conformance.protocol.link import Link
from poch_conformance.protocol.messages import NewRequest
from poch_conformance.readings.deals import pack_rules
from poch_conformance.referee.blame import blame
from poch_conformance.referee.charge import span
from poch_conformance.referee.result import Failure, Step
from poch_ref import RuleSet, new_game

CUT_SHORT = f"{SMALL_GAMES} cut short"

_REACHED_BY = {
    "the `rank` ability": ("rank", ("8.8", "8.9", "9.9")),
    "the `deal` ability": (
        "deal",
        ("9.8", "3.6", "3.12", "3.13", "6.12", *span(4, 1, 12), "5.16", "5.32", "5.35"),
    ),
    "the `stacks` ability": ("stacks", ("2.2", "2.4", *span(5, 21, 28), "6.28", *span(7, 1, 16))),
}


def failures_of(
    link: Link, rules: RuleSet, survey: Survey, limit: int, seed: int, unshrunk: Collection[str]
) -> list[Failure]:
    """Each finding with its smallest game. The link may send requests up to `limit`."""
    findings = blame(rules, survey.ledger)
    findings.sort(key=lambda finding: finding.rule in ("9.1", "9.2"))  # these may end the link
    failures: list[Failure] = []
    for place, finding in enumerate(findings):
        share = (limit - link.sent) // (len(findings) - place)
        if finding.rule in unshrunk or survey.interrupted:
            share = 0
        shrinker = Shrinker(link, rules, finding, link.sent + share, f"{seed} {finding.rule}")
        try:
            failures.append(shrinker.failure())
        except KeyboardInterrupt:
            survey.stopped, survey.interrupted = "interrupted", True
            failures.append(shrinker.best)
    if survey.sample.sensitivity() is not None:
        survey.ledger.checks["2.12"] += survey.sample.size
    return [*failures, *_shuffle_failures(rules, survey)]


def _shuffle_failures(rules: RuleSet, survey: Survey) -> list[Failure]:
    """A pack that lacks whole ranks shows only here, as cards that never come."""
    sample, game = survey.sample, survey.first_deal
    if not game or (bias := sample.bias()) is None:
        return []
    failure = Failure(
        rule="2.12",
        message=bias.message,
        expected=bias.expected,
        got=bias.got,
        rule_set=rules,
        game=game,
        steps=tuple(map(Step, game)),
        sample={**sample.to_json(), "requests": survey.requests},
    )
    assert isinstance(game[0].request, NewRequest)
    if (ranks := sample.missing_ranks()) and len(sample.deals) > sample.size / 2:
        rule = pack_rules(new_game(rules, game[0].request.players))[0]
        message = f"no card of the ranks {' '.join(ranks)} is ever dealt"
        failure = attrs.evolve(failure, rule=rule, message=message, candidates=("2.12",))
    return [failure]


def notes_on(survey: Survey, *, long: bool) -> Iterator[str]:
    """What the search could and could not have shown."""
    if (share := survey.sample.sensitivity()) is not None:
        yield (
            f"{survey.sample.size:,} shuffled deals were tested, with a false-alarm chance under"
            f" {FALSE_ALARM:g}. A card that comes to the eldest about {share:.0%} too often would"
            " show, and so would a smaller bias of many cards."
        )
    if not long:
        return
    bound = f"{exhaustive.SEATS} seats with up to {exhaustive.CHIPS} chips each"
    if not survey.cases[SMALL_GAMES]:
        yield f"To play every line of betting for {bound} needs: {', '.join(exhaustive.NEEDS)}."
    elif SMALL_GAMES in survey.unfinished or survey.cases[CUT_SHORT]:
        yield f"The lines of betting for {bound} were not all played to their end."
    else:
        yield (
            f"Complete within the bound: all {survey.cases[SMALL_GAMES]:,} lines of betting for"
            f" {bound} (besides any sweepstake prize that the deal must pay; stakes up to"
            f" {exhaustive.CHIPS})."
        )


def why_not_reached(can: Collection[str], *, lists_moves: bool) -> Callable[[str], str]:
    """For a rule that was not reached: what would reach it."""

    def reason(rule: str) -> str:
        if rule in ("8.4", "8.5") and not lists_moves:
            return "needs `legal` in the states"
        for name, (ability, rules) in _REACHED_BY.items():
            if rule in rules and ability not in can:
                return f"needs {name}"
            if rule in rules and ability == "deal" and "dealer" not in can:
                return "needs the `dealer` ability"
        if rule in ("5.19", "5.20", "5.21", "5.22", "5.28", "6.4", "8.3", "8.5", "8.10"):
            return "needs `refused` rather than `unsupported` for illegal moves, or more requests"
        return "needs more requests, or a table size that the adapter does not seat"

    return reason
