"""The search for faults under one rule set: shares out the requests, and keeps what was seen."""

import math
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, cycle, islice
from random import Random

import attrs

from poch_conformance.checking.alarm import Alarm
from poch_conformance.checking.conjunctions import games_with_news
from poch_conformance.checking.survey import Carried, Survey, Task
from poch_conformance.diagnosis.splitting import splitting_games
from poch_conformance.diagnosis.watcher import Exclusions
from poch_conformance.generate import leftovers, near_broke, small_games
from poch_conformance.generate.game_script import Action, GameScript
from poch_conformance.generate.rehearsal import script_of
from poch_conformance.generate.scenarios import Scenario, Situation
from poch_conformance.generate.showdowns import RANKING_THEMES, rank_request, under_another_trump
from poch_conformance.generate.situations import ENDLESS_BETTING, directed_situations, endless_game
from poch_conformance.generate.spec_examples import example_scripts
from poch_conformance.live.ahead import AheadSession
from poch_conformance.live.driver import CheckDriver
from poch_conformance.live.other_rule_sets import other_openings, play_unjudged
from poch_conformance.live.playback import Playback, scripts_of, with_cards_supplied
from poch_conformance.live.session import OutOfRequests, Session
from poch_conformance.misreadings.house_rules import unplayable
from poch_conformance.misreadings.played_rules import misreadings_in
from poch_conformance.misreadings.rewire import UNPLAYABLE
from poch_conformance.privacy import peeking, views
from poch_conformance.properties.built_in import PROPERTIES
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.link import GameLost, Link, LinkDown
from poch_conformance.protocol.messages import Exchange, State
from poch_conformance.protocol.valid_deals import deal_faults
from poch_conformance.referee.evidence import Deviation, Evidence
from poch_conformance.referee.passages import Passage
from poch_conformance.referee.result import GIVEN, MACHINE, Failure

EXAMPLES = "the spec's examples"
SMALL_GAMES = "every small line of betting"
CUT_SHORT = f"{SMALL_GAMES} cut short"
BRINK = "a seat on the brink"
ENDINGS = "endings with extreme stacks"
AFTER_GAMES, AFTER_ROUNDS = "a game after one that was broken off", "a round after wild betting"
NEWS = "conditions that had not yet met"
LONG_BETTING, LONG_GAME = "very long bettings", "a very long game"
HOPELESS = "the engine is wrong nearly everywhere: fix these faults first"
TWINS = "twin games, for privacy"
PEEKS = "twin games, for computer players"
COMPARISONS = "comparisons of hands"
SPLITTERS = "games that tell explanations apart"

# Its name, its share of the requests, and an iterator that plays some of it at each step.
Activity = tuple[str, float, Iterator[None]]
_Rows = Callable[[Sequence[int], Random], Iterator[Sequence[Scenario]]]

_DONE = object()
# These are costly to begin, so they wait for this part of the budget.
_LATE = {MACHINE: 0.08, GIVEN: 0.08, LONG_BETTING: 0.05, LONG_GAME: 0.3}
_LEAST_FOR_LENGTH = 8000  # requests
_ALL_SHARES = 130  # roughly
_OF_PRIVACY = (TWINS, PEEKS)  # these go by what the replies say, so they cannot be sent ahead
_AFTER_THE_FIRST = 500  # requests under `exit_first`: one wrong reply seldom tells what is to blame
_PATIENCE = 600  # requests, after which the search gives up an engine that has
_OWN_MOVES_PER_REQUEST = 8
_MOST_RECORDED = 50_000  # exchanges
_WRONG_PER_RIGHT = 3  # more than so many wrong replies for each move that it got right


def requests_to_play_again(evidence: Evidence, task: Task) -> float:
    """Enough to play each failing game twice more, however little is kept for shrinking."""
    groups = evidence.groups.values()
    lengths = {each.smallest.kind: len(each.smallest.game) + 3 for each in groups}
    return min(2 * sum(lengths.values()), task.requests / 4)


class _Hopeless(Exception):
    pass


class Search:
    """Runs the activities in turn, so that the search is balanced wherever it is cut off."""

    def __init__(
        self,
        link: Link,
        task: Task,
        report: Callable[[int, int], None] | None = None,
        alarm: Alarm | None = None,
    ) -> None:
        self._alarm = alarm
        self._task, self._report, self._first = task, report, link.sent
        self._deadline = time.monotonic() + task.seconds
        self._rules = rules = task.played or task.rules
        self._randoms: dict[str, Random] = {}
        limit, seeds = link.sent + task.requests, self._random("seeds")
        self._session = AheadSession(link, rules, limit, seeds, task.laws, asked=task.rules)
        self._session.watch = self._watch
        self._session.named = self._session.named if task.names_rules else None
        self._driver = CheckDriver(self._session)
        self._driver.fatal |= task.carried.fatal
        self._survey = Survey(self._session.evidence)
        self._survey.evidence.backlog = deque()
        self._exclusions = Exclusions(rules, task.carried.excluded, task.rivals)
        self._unwatched = list[Passage]()  # they matter only to a run that may pass
        take = self._unwatched.append if task.exit_first else self._exclusions.take
        self._survey.evidence.watch = take
        self._spent = dict(task.carried.spent)
        self._previous: Exchange | None = None
        self._last_round: tuple[msg.Dealt, list[str]] | None = None  # its deal, and cards played
        self._balance = self._watched = self._wrong = 0
        self._pause = math.inf
        self._seeds, self._seed_is_fresh = set[int | None]([None]), True
        self._kept = 0.0  # requests, to play the failing games again

    def run(self, only: str | None = None) -> Survey:
        """`only` names the one activity to play."""
        survey, sizes = self._survey, set(self._session.sizes)
        try:
            self._take_turns(only)
        except OutOfRequests:
            pass
        except _Hopeless:
            survey.paused = survey.hopeless = True
        except LinkDown as error:
            survey.stopped = str(error)
        except KeyboardInterrupt:
            survey.stopped, survey.interrupted = "interrupted", True
        self._session.abandon()
        self._session.referee.finish()
        for passage in () if survey.exited or survey.interrupted else self._unwatched:
            self._exclusions.take(passage)
        survey.evidence.watch = survey.evidence.backlog = None
        survey.carried = Carried(self._spent, self._driver.fatal, self._exclusions.found)
        survey.unseated = sizes.difference(self._session.sizes)
        survey.evidence.checks["9.3"] += 1
        survey.requests = self._session.link.sent - self._first
        return survey

    @property
    def _budget(self) -> float:
        return min(self._task.budget or self._task.requests, 10**6) / self._task.parts

    def _activities(self) -> dict[str, Activity]:
        chosen = chain(
            self._directed_activities() if self._task.search != "hypothesis" else (),
            self._hypothesis_activities() if self._task.search != "directed" else (),
        )
        return {each[0]: each for each in chosen} if self._session.sizes else {}

    def _take_turns(self, only: str | None) -> None:
        link, survey, spent = self._session.link, self._survey, self._spent
        activities = {n: each for n, each in self._activities().items() if only in (None, n)}
        for name in activities:
            spent.setdefault(name, _LATE.get(name, 0) * self._budget / _ALL_SHARES)
        survey.unfinished = {EXAMPLES, SMALL_GAMES} & activities.keys()
        awaits_players = self._session.can >= peeking.NEEDS and self._task.search != "hypothesis"
        awaits_players &= only is None
        while self._session.sizes and not survey.paused and self._has_work(activities):
            if awaits_players and survey.own_seats.choosing:
                activities[PEEKS], awaits_players = self._activities()[PEEKS], False
                spent.setdefault(PEEKS, 0)
            name = min(activities, key=spent.__getitem__)
            self._send_ahead(name not in _OF_PRIVACY)
            (_, share, cases), sent = activities[name], link.sent
            try:
                done = next(cases, _DONE) is _DONE
            except GameLost:  # it ends the activity's iterator, so another takes its place
                done, activities[name] = False, self._activities().get(name, (name, share, cases))
            except UNPLAYABLE as error:
                if not misreadings_in(self._rules):
                    raise unplayable(self._rules, error) from error
                done = name in survey.unfinished  # a misreading may lead where no rule does
                activities[name] = self._activities().get(name, (name, share, iter(())))
            if done:
                spent[name] = math.inf
                survey.unfinished.discard(name)
            else:
                survey.cases[name] += name not in (MACHINE, GIVEN)  # these count their own
                spent[name] += max(1, link.sent - sent) / share
            if self._alarm:
                self._heed(self._alarm, survey.privacy.failures() if name in _OF_PRIVACY else ())
            if self._session.cut_short or link.sent >= self._pause:
                self._send_ahead(False)
            survey.paused = link.sent >= self._pause
            if self._wrong:
                self._keep_requests()
            if self._report:
                self._report(link.sent - self._first, len(survey.evidence.groups))
        self._send_ahead(False)

    def _heed(self, alarm: Alarm, failures: Iterable[Failure]) -> None:
        sent = self._session.link.sent
        for failure in failures:
            alarm.hear_of(failure, sent)
        if self._task.exit_first and alarm.has_rung:
            self._pause, self._survey.exited = min(self._pause, sent + _AFTER_THE_FIRST), True

    def _send_ahead(self, may: bool) -> None:
        """If not, every reply is awaited, and the games that were cut short are played again."""
        session = self._session
        session.may_send_ahead = may
        if not may:
            session.catch_up()
        while session.cut_short and not may:
            for script in scripts_of(session.cut_short.pop(0), self._rules):
                played = Playback(session, improvise=True).play(with_cards_supplied(script))
                self._survey.cases[CUT_SHORT] += not played.faithful

    def _has_work(self, activities: Iterable[str]) -> bool:
        return any(self._spent[name] < math.inf for name in activities)

    def _keep_requests(self) -> None:
        kept = requests_to_play_again(self._survey.evidence, self._task)
        self._session.limit -= kept - self._kept
        self._kept = kept

    def _hypothesis_activities(self) -> Iterator[Activity]:
        yield MACHINE, 8, self._draw(MACHINE)
        if "rank" in self._session.can:
            yield GIVEN, 0.08, self._draw(GIVEN)

    def _draw(self, name: str) -> Iterator[None]:
        from poch_conformance.hypothesis_tests import in_check  # Hypothesis is slow to import

        count, random = partial(self._survey.cases.update, [name]), self._random(name)
        if name == MACHINE:
            yield from in_check.machine_batches(self._driver, random, count)
        else:
            yield from in_check.hand_order_batches(self._session, random, count)

    def _directed_activities(self) -> Iterator[Activity]:
        session, task = self._session, self._task
        if task.to_split and session.can >= near_broke.NEEDS:
            splitters = splitting_games(self._rules, task.to_split, session.sizes)
            again = (scripts_of(game, self._rules)[-1] for game in task.to_repeat)
            scripts = map(_with_next_deal, chain(again, map(script_of, splitters)))
            yield SPLITTERS, 40, self._perform(self._own_part(scripts))
        yield AFTER_GAMES, 4, self._play_in_a_row(AFTER_GAMES, leftovers.games_after_games)
        yield EXAMPLES, 12, self._perform(self._own_part(example_scripts(session)))
        situations = directed_situations(self._rules, session.can, session.sizes, self._budget)
        affords_length = self._budget >= _LEAST_FOR_LENGTH
        if affords_length and self._rules.betting == "until-matched":
            situations[LONG_BETTING] = ENDLESS_BETTING
        for name, situation in situations.items():
            yield name, situation.share, self._play(name, situation)
        yield AFTER_ROUNDS, 3, self._play_in_a_row(AFTER_ROUNDS, leftovers.rounds_after_rounds)
        if affords_length and not self._rules.rounds:
            yield LONG_GAME, 8, islice(self._play(LONG_GAME, endless_game(self._budget)), 1)
        if session.can >= near_broke.NEEDS:
            yield NEWS, 14, self._perform(games_with_news(session, self._random(NEWS)))
        if session.can >= views.NEEDS:
            twins = views.ViewSearch(session, self._random(TWINS), self._survey.privacy)
            yield TWINS, 18, twins.steps(self._budget)
        if session.can >= peeking.NEEDS and (tables := self._survey.own_seats.choosing):
            found = self._survey.privacy.peeks
            peeks = peeking.PeekSearch(session, self._random(PEEKS), found, tables)
            yield PEEKS, 18, peeks.steps(self._budget)
        if "rank" in session.can:
            yield COMPARISONS, 0.3, self._compare()
        if session.can >= near_broke.NEEDS and not self._rules.debt:
            games = near_broke.games_on_the_brink(session, self._random(BRINK))
            yield BRINK, 9, self._perform(games)
        if session.can >= near_broke.NEEDS:
            takes_large = self._driver.takes_large_stacks
            games = near_broke.extreme_endings(session, self._random(ENDINGS), takes_large)
            yield ENDINGS, 9 if self._rules.debt else 3.5, self._perform(games)
        if task.long and small_games.is_possible(session):
            games = small_games.small_games(self._rules, Random(task.seed))
            yield SMALL_GAMES, 40, self._perform(self._own_part(games), whole=True)

    def _random(self, purpose: str) -> Random:
        task = self._task
        name = f"{task.seed} {task.part} {purpose}{f' {task.leg}' if task.leg else ''}"
        return self._randoms.setdefault(purpose, Random(name))

    def _play(self, name: str, situation: Situation) -> Iterator[None]:
        random, hazards = self._random(name), self._driver.hazards
        for rounds in cycle(situation.rounds):  # long games are too few to leave this to chance
            for _ in range(4):
                scenario = situation.scenario(self._session.sizes, random)
                scenario = leftovers.varied(attrs.evolve(scenario, rounds=rounds), random)
                if not hazards.avoids(_kinds(scenario), random):
                    break
            wrong = self._wrong
            self._driver.play(scenario)
            hazards.note(_kinds(scenario), wrong=self._wrong > wrong)
            yield

    def _play_in_a_row(self, name: str, rows: _Rows) -> Iterator[None]:
        """No other game comes between those of a row, but now and then one of another rule set."""
        session, random = self._session, self._random(name)
        others = other_openings(session) if session.named else []
        for number, (*earlier, last) in enumerate(rows(session.sizes, random)):
            for scenario in earlier:
                self._driver.play(scenario)
            if earlier and others and number % 3 == 2:
                session.catch_up()
                play_unjudged(session, others[number // 3 % len(others)])
            if last.sends_seed:
                self._driver.play(last)
            else:
                self._deal_without_seed(last)
            yield

    def _deal_without_seed(self, scenario: Scenario) -> None:
        """No rule is counted as checked here, so that the suite's seed still repeats the run."""
        main, task = self._session, self._task
        main.catch_up()
        apart = Session(main.link, main.rules, main.limit, Random(0), task.laws, asked=task.rules)
        apart.named = main.named
        try:
            CheckDriver(apart).play(attrs.evolve(scenario, rounds=1, until="deal", breaks_off=0))
        finally:
            apart.referee.finish()
            of_laws = Counter(
                {name: apart.evidence.checks[name] for name in (*PROPERTIES, *task.laws.files)}
            )
            self._survey.evidence.merge(Evidence(of_laws, apart.evidence.groups))
            self._wrong += len(apart.evidence.groups)

    def _own_part(self, scripts: Iterable[GameScript]) -> Iterator[GameScript]:
        return islice(scripts, self._task.part, None, self._task.parts)

    def _perform(self, scripts: Iterable[GameScript], *, whole: bool = False) -> Iterator[None]:
        for script in scripts:
            played = Playback(self._session, improvise=not whole).play(script)
            self._survey.cases[CUT_SHORT] += whole and not played.faithful
            yield

    def _compare(self) -> Iterator[None]:
        random = self._random(COMPARISONS)
        while True:
            themes = [*random.choices(RANKING_THEMES, k=3), "sets", "few_ranks", "twins"]
            if request := rank_request(self._session, themes, random):
                self._session.ask(request)
                again = random.random() < 0.3
                if again and (other := under_another_trump(request, self._session, random)):
                    self._session.ask(other)
            yield

    def _watch(self, exchange: Exchange) -> None:
        request, reply, _ = exchange
        survey, referee = self._survey, self._session.referee
        found = referee.found
        survey.declined.note(exchange)
        if self._task.records and len(survey.exchanges) < _MOST_RECORDED:
            survey.exchanges.append(exchange)
        if type(reply) is msg.Dealt:
            if (
                isinstance(request, msg.DealRequest)
                and request.hands is None
                and self._seed_is_fresh
            ):
                self._count_deal(exchange, reply)
            self._last_round = reply, []
            self._note_state(reply.state)
        elif type(request) is msg.NewRequest:  # a seed that is sent again may bring the same deals
            self._last_round, self._seed_is_fresh = None, request.seed not in self._seeds
            self._seeds.add(request.seed)
        elif type(reply) is State:
            self._note_state(reply)
            if self._last_round and type(request) is msg.MoveRequest and request.move[:4] == "play":
                self._last_round[1].append(request.move[5:])
        if self._alarm and (found or referee.found_own):
            for deviation in found + referee.found_own:
                self._alarm.hear(deviation, request.id)
        if found:
            self._wrong += 1
            if found[-1].passage:
                self._pause = min(self._pause, self._session.link.sent + self._task.patience)
        if found and not _leaves_the_game_whole(found[-1]):
            self._balance -= 1
        elif type(reply) is State and type(request) is msg.MoveRequest and referee.points:
            self._balance += _WRONG_PER_RIGHT
        self._previous, self._watched = exchange, self._watched + 1
        if self._watched >= _PATIENCE and self._balance < 0:
            raise _Hopeless
        if time.monotonic() > self._deadline:
            raise OutOfRequests

    def _note_state(self, state: State) -> None:
        self._survey.lists_moves |= state.legal is not None
        self._survey.rounds += state.turn is None
        session = self._session
        self._survey.own_seats.note(state, session.step, wrong=bool(session.referee.found))
        if state.made:  # these take time to judge as well, so they count towards the budget
            session.limit -= len(state.made) / _OWN_MOVES_PER_REQUEST
            self._balance += _WRONG_PER_RIGHT * bool(session.referee.points)

    def _count_deal(self, exchange: Exchange, dealt: msg.Dealt) -> None:
        referee, survey = self._session.referee, self._survey
        start, previous = referee.start, self._previous
        survey.dealt.update(chain([dealt.turned], *dealt.hands))
        if start and referee.dealt is dealt and not deal_faults(start, dealt.hands, dealt.turned):
            survey.evidence.later(survey.sample.add, start, dealt)
            if self._last_round and _is_of(start.pack, *self._last_round):
                survey.evidence.later(
                    survey.sample.sequels.add, start.pack, *self._last_round, dealt
                )
        if not survey.first_deal and previous and type(previous.request) is msg.NewRequest:
            survey.first_deal = (previous, exchange)


def _with_next_deal(script: GameScript) -> GameScript:
    """An explanation says what follows a wrong reply too, such as who deals next."""
    return attrs.evolve(script, actions=(*script.actions, Action("deal", msg.DealRequest())))


def _leaves_the_game_whole(deviation: Deviation) -> bool:
    return deviation.kind[0] == "legal" or type(deviation.game[-1].request) is msg.RankRequest


def _is_of(pack: Sequence[str], dealt: msg.Dealt, played: list[str]) -> bool:
    return {dealt.turned, *chain(played, *dealt.hands)} <= {*pack}


def _kinds(scenario: Scenario) -> list[tuple[str, object]]:
    """The things about a game's set-up that an engine may always get wrong."""
    chips = ("stacks", scenario.stacks), ("pools", scenario.pools)
    return [("seats", scenario.players), *chips, *[("dealer", None)] * (scenario.dealer is None)]
