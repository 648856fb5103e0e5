"""Finds the smallest game that shows a finding, and makes sure that it fails in a new process."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from random import Random

import attrs
import msgspec

from poch_conformance.checking.earlier_games import CleanStart, whole_games
from poch_conformance.checking.smaller_games import edits, without_asides
from poch_conformance.checking.survey import Task
from poch_conformance.diagnosis.differences import explains
from poch_conformance.diagnosis.finding import Finding
from poch_conformance.diagnosis.naming import rule_of
from poch_conformance.diagnosis.repairs import suspects_of
from poch_conformance.generate.game_script import GameScript
from poch_conformance.live.playback import Playback, scripts_of, with_cards_supplied
from poch_conformance.live.session import OutOfRequests, Session
from poch_conformance.misreadings.played_rules import (
    differences_between,
    misreadings_in,
    without_differences,
)
from poch_conformance.misreadings.rewire import UNPLAYABLE
from poch_conformance.properties.chips import chips_on
from poch_conformance.protocol.link import Link, LinkDown
from poch_conformance.protocol.messages import (
    Dealt,
    Exchange,
    MoveRequest,
    NewRequest,
    RankRequest,
    State,
    ViewRequest,
)
from poch_conformance.protocol.rulesets import option_line
from poch_conformance.referee.evidence import Deviation
from poch_conformance.referee.partings import BrokenLaw, Crash, WrongCards
from poch_conformance.referee.referee import Referee
from poch_conformance.referee.result import Failure
from poch_conformance.report.failures import failure_of
from poch_conformance.report.parting_words import words_of
from poch_ref import RuleSet
from poch_ref.options import OPTIONS

_KEPT_FOR_PROOF = 0.25  # of the requests, to play the smallest game again in a new process
_ENOUGH_WITNESSES = 12
_SMALLER_GAMES_WEIGHED = 8
_ENOUGH_OWN_DEALERS = 8
_FATAL_TRIES = 8  # where each failure costs a process
_FIRST_REQUEST = 2  # its id: `hello` comes before it


def size(deviation: Deviation) -> tuple[int, ...]:
    """Seats, rounds, requests, the last bet, chips."""
    request, reply, _ = deviation.game[0]
    if not isinstance(request, NewRequest):
        pairs = len(request.pairs) if isinstance(request, RankRequest) else 0
        return 0, 0, len(deviation.game), pairs
    rounds = sum(isinstance(each.reply, Dealt) for each in deviation.game)
    chips = abs(chips_on(reply)) if isinstance(reply, State) else 0
    last = deviation.game[-1].request
    bet = last.move[4:] if isinstance(last, MoveRequest) and last.move[:4] == "bet " else 0
    return request.players, rounds, len(deviation.game), abs(int(bet)), chips


class Shrinker:
    """Works on one finding, until `link.sent` reaches `limit`. `others` are the rest."""

    def __init__(
        self, link: Link, task: Task, finding: Finding, limit: int, others: Sequence[Finding] = ()
    ) -> None:
        self._link, self._task, self._finding, self._limit = link, task, finding, limit
        self._rules, self._others = task.played or task.rules, others
        self._misplays = UNPLAYABLE if misreadings_in(self._rules) else ()
        self._random = Random(f"{task.seed} {finding.rule}")
        self._shown_again: dict[str, Deviation] = {}  # by the replies of its game
        self._clean = CleanStart(self._session, self._shows)
        names = differences_between(task.rules, self._rules)
        self._mended = [
            without_differences(task.rules, self._rules, each)
            for each in (*([name] for name in names), *[names] * (len(names) > 1))
        ]
        self._witness = min(finding.witnesses(), key=self._preference)
        self.best = self._failure(self._witness, repeatable=None)

    def shrink(self) -> None:
        with suppress(OutOfRequests, LinkDown, *self._misplays):
            self._shrink()

    def _shrink(self) -> None:
        witness = self._witness
        first = self._clean.play(self._scripts(witness))  # past the limit, if need be
        self.best = self._failure(witness, repeatable=bool(first.found))
        if first.faithful and not first.found and self._needs_earlier_game(witness):
            return
        if first.found and not self._link.can_restart and self._is_remembered(witness):
            return
        if first.found and self._needs_own_dealer(witness):
            return
        sent = self._link.sent
        smallest = self._reduce(witness, self._limit - (self._limit - sent) * _KEPT_FOR_PROOF)
        if smallest is not witness:
            again = self._clean.play(self._scripts(smallest), self._limit)
            if again.found or not (again.faithful or first.found):
                witness = smallest
                first = again
        self.best = self._failure(witness, repeatable=bool(first.found))
        self._blame_asides(witness)

    def _preference(self, deviation: Deviation) -> tuple[object, ...]:
        """A game without a seed may be impossible to have again."""
        seedless = getattr(deviation.game[0].request, "seed", 0) is None
        return not self._is_clear(deviation), seedless, size(deviation)

    def _first_seen(self) -> Deviation:
        return min(self._finding.witnesses(), key=lambda each: each.game[-1].request.id)

    def _failure(self, witness: Deviation, *, repeatable: bool | None) -> Failure:
        """A rule that the smallest game has no use for was blamed for a mere circumstance."""
        again = list(self._shown_again.values())
        finding = attrs.evolve(self._finding, foretold=self._finding.foretold + len(again[1:]))
        if not finding.is_proved and not self._is_explained() and witness is not self._witness:
            finding.smaller = [*again[-_SMALLER_GAMES_WEIGHED:], witness]
            finding.explanations = []
        if again and not isinstance(witness.parting, BrokenLaw | Crash):
            finding.rule = rule_of(finding)
        asked = self._task.rules
        needed = _fewest_differences(witness, asked, self._rules)
        behind = tuple(
            option_line(name, getattr(needed, name)) if name in OPTIONS else name
            for name in differences_between(asked, needed)
        )
        resampled = isinstance(witness.parting, WrongCards)  # as a replay would
        failure = failure_of(finding, witness)
        return attrs.evolve(
            failure, behind=behind, judged_by=self._rules, repeatable=resampled or repeatable
        )

    def _shows(self, deviation: Deviation) -> bool:
        """Whether this is the fault. Without a reading, it may be under another suspect."""
        finding, witness = self._finding, self._witness
        if not finding.is_shown_by(deviation) and not self._is_much_like(deviation):
            return False
        if finding.is_shown_by(deviation) or not finding.explanations:
            self._shown_again[repr([each.reply for each in deviation.game])] = deviation
        is_as_telling = finding.is_telling(deviation) or not finding.is_telling(witness)
        return is_as_telling and (self._is_clear(deviation) or not self._is_clear(witness))

    def _is_much_like(self, deviation: Deviation) -> bool:
        witness = self._witness
        if self._is_explained() or isinstance(deviation.parting, Crash) or deviation.follows_fault:
            return False
        alike = deviation.kind == witness.kind and {*suspects_of(deviation)} & {
            *suspects_of(witness)
        }
        return bool(alike) and not any(each.is_shown_by(deviation) for each in self._others)

    def _is_explained(self) -> bool:
        """A limit on the stakes may be only the lowest bet that happened to be refused."""
        differences = chain(*self._finding.explanations)
        return any(e.name != "max_stake" and e.rule(self._rules) != "5.20" for e in differences)

    def _is_clear(self, deviation: Deviation) -> bool:
        """Whether the reply stays wrong when the engine's other differences are mended."""
        return not any(explains(each, deviation) for each in self._mended)

    def _session(self, limit: float) -> Session:
        task = self._task
        return Session(self._link, self._rules, limit, self._random, task.laws, asked=task.rules)

    def _reduce(self, best: Deviation, limit: float) -> Deviation:
        session = self._session(limit)
        tries = _FATAL_TRIES if self._finding.rule in ("9.1", "9.2") else float("inf")
        tried: set[str] = set()
        with suppress(OutOfRequests, LinkDown, *self._misplays):
            improved = True
            while improved:
                improved = False
                for script in edits(self._scripts(best)[-1], session, self._random):
                    if (key := _key(script)) in tried:
                        continue
                    tried.add(key)
                    fewer_seats = script.new and script.new.players < size(best)[0]
                    longest = len(best.game) + (20 if fewer_seats else 0)
                    found = self._try(session, script, longest)
                    tries -= found is not None
                    if found and size(found) < size(best):
                        best, improved = found, tries > 0
                    if improved or tries <= 0:
                        break
        return best

    def _try(self, session: Session, script: GameScript, longest: int) -> Deviation | None:
        return Playback(session, self._shows, improvise=True, longest=longest).play(script).found

    def _scripts(self, deviation: Deviation) -> list[GameScript]:
        return scripts_of(deviation.game, self._rules)

    def _needs_earlier_game(self, witness: Deviation) -> bool:
        """If the fault shows only after another game, `new` left something behind (9.7)."""
        found, _, played = self._clean.after_earlier_games(witness, self._first_seen(), self._limit)
        if found:
            self._blame_earlier_game(found, played, repeatable=True)
        return found is not None

    def _is_remembered(self, witness: Deviation) -> bool:
        """An engine that cannot be restarted may fail again only because it still remembers.

        Nothing can then be left out safely, so the games are saved as they were first played.
        """
        first = self._first_seen()
        room = self._link.sent + (self._limit - self._link.sent) * _KEPT_FOR_PROOF
        earlier = [each for game in whole_games(first.earlier) for each in game]
        opening = (*earlier, *first.game)[0].request.id == _FIRST_REQUEST
        if opening and not earlier:  # it failed in the first game that the engine was given
            return False
        if not self._clean.remembers(witness, first, room):
            return False
        self._blame_earlier_game(first, (*earlier, *first.game), repeatable=opening)
        return True

    def _blame_earlier_game(
        self, witness: Deviation, games: tuple[Exchange, ...], *, repeatable: bool
    ) -> None:
        failure = attrs.evolve(self._failure(witness, repeatable=repeatable), game=games)
        self._reblame(failure, failure.rule, "only after an earlier game", "9.7")

    def _blame_asides(self, witness: Deviation) -> None:
        """8.3, 9.9: if the fault needs a refused move or a comparison, that changed the game."""
        script = self._scripts(witness)[-1]
        asides = [each.request for each in script.actions[:-1] if each.kind == "aside"]
        rule = self._finding.rule
        if (
            not asides
            or rule[0] == "9"
            or rule in self._task.laws.files
            or not _was_followed(witness)
        ):
            return
        if self._clean.play([script], self._limit).found:
            without = self._clean.play([without_asides(script)], self._limit)
            needed = without.faithful and not without.found
        else:  # the game cannot be had again, but most games have no refusal in them
            seen = self._finding.witnesses()
            needed = len(seen) >= _ENOUGH_WITNESSES and all(map(_came_after_a_refusal, seen))
        if needed and all(isinstance(request, RankRequest) for request in asides):
            self._reblame(self.best, "9.9", "only after a `rank` request", self.best.rule)
        elif needed and all(isinstance(request, ViewRequest) for request in asides):
            self._reblame(self.best, "9.14", "only after a `view` request", self.best.rule)
        elif needed:
            self._reblame(self.best, "8.3", "only after a refused move", self.best.rule)

    def _needs_own_dealer(self, witness: Deviation) -> bool:
        """Whether the fault goes when the suite asks for the dealer that the engine chose."""
        set_ups = {id(each.game[0]): each.game[0].request for each in self._finding.witnesses()}
        named = {getattr(request, "dealer", 0) for request in set_ups.values()}
        if "dealer" not in self._link.hello.can or named != {None}:
            return False
        script = self._scripts(witness)[-1]
        new, asked = script.new, with_cards_supplied(script).new
        if not new or not asked or asked.dealer is None:
            return False
        told = attrs.evolve(script, new=msgspec.structs.replace(new, dealer=asked.dealer))
        attempt = self._clean.play([told], self._limit)
        # The engine may now deal other cards. But most games name a dealer, so many without tell.
        if attempt.found or not (attempt.faithful or len(set_ups) >= _ENOUGH_OWN_DEALERS):
            return False
        self._reblame(self.best, self.best.rule, "only when `new` names no `dealer`", "9.7")
        return True

    def _reblame(self, failure: Failure, rule: str, when: str, other: str) -> None:
        self.best = attrs.evolve(
            failure,
            rule=rule,
            message=f"{failure.message}, but {when}",
            candidates=tuple(each for each in (other,) if each != rule),
            explanation=None,
            option=None,
            house_rule=None,
            unplayed=None,
            fits=(),
            does=None,
            marks=frozenset(),
        )


def _fewest_differences(witness: Deviation, asked: RuleSet, played: RuleSet) -> RuleSet:
    """`played`, less each difference from `asked` that makes no odds to this game."""

    def verdicts(rules: RuleSet) -> list[object]:
        referee, found = Referee(rules), list[object]()
        with suppress(*UNPLAYABLE):
            for exchange in witness.game:
                followed = bool(referee.judge(exchange).games)
                found.append((followed, [words_of(d.parting, "0") for d in referee.found]))
        return found

    due = verdicts(played) if played != asked else []
    for name in differences_between(asked, played):
        if verdicts(fewer := without_differences(asked, played, [name])) == due:
            played = fewer
    return played


def _key(script: GameScript) -> str:
    """What is asked for, without the numbers that the link gave the requests."""
    requests = [script.new, *(each.request for each in script.actions)]
    return repr([msgspec.structs.replace(each, id=0) for each in requests if each])


def _was_followed(deviation: Deviation) -> bool:
    """Whether the referee kept up with the whole round before the last reply."""
    asides = RankRequest | ViewRequest
    steps = [s for s in deviation.steps[:-1] if not isinstance(s.exchange.request, asides)]
    return all(step.games or step.veto for step in steps)


def _came_after_a_refusal(deviation: Deviation) -> bool:
    """A wrong reply to an illegal move does not count: such moves come in batches."""
    *earlier, last = deviation.steps
    return last.veto is None and any(step.veto for step in earlier)
