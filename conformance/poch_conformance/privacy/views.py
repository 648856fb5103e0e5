"""Plays twin games on an engine, and compares what one seat is shown in them."""

import re
from collections.abc import Iterator, Sequence
from random import Random

import attrs
from msgspec.structs import replace

from poch_conformance.generate.deal_builders import build_deal
from poch_conformance.generate.players import Players
from poch_conformance.generate.scenarios import Situation
from poch_conformance.generate.stacks import build_stacks
from poch_conformance.live.session import Session
from poch_conformance.misreadings.played_rules import legal_moves
from poch_conformance.privacy.comparing import About, Comparison, Fact, Portrait, compare
from poch_conformance.privacy.findings import PHASES, Privacy
from poch_conformance.privacy.noise import IdWatch, Noise, is_named_as_a_seed
from poch_conformance.privacy.twins import RULE, changes_between, twin_hands
from poch_conformance.privacy.viewing import Moment, Viewing, play_again, watch
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.notation import move_text
from poch_conformance.protocol.states import state_in
from poch_conformance.referee.result import Failure
from poch_conformance.text import printable
from poch_ref import Game

NEEDS = frozenset(["view", "deal", "dealer"])

# Whether each run is the twin's. After the first four the order never repeats itself, so no clock
# or counter keeps step with it, and a value that is drawn by lot does so once in 10**11 times.
_RUNS = [False, True, False, True, *(number.bit_count() % 2 == 1 for number in range(4, 40))]
_LOOKS = (4, 6, 10, 18, len(_RUNS))  # the views are compared after so many runs
_MOST_LEAKS = 4
_VIEWED = 3  # moments at the end of a game
_TWINS = 2
_FEWEST_PAIRS, _MOST_FIRST_GAMES = 3, 24  # even a short check compares so many in each phase
_GAMES_FOR_EACH_SEED = 8
_GAMES = Situation(
    0,
    cards=("any_cards", "any_cards", "claims", "sets", "no_pairs", "long_suits"),
    styles=("mixed", "mixed", "bluff", "late", "quiet", "all_in", "showdown"),
    stacks=("own", "own", "modest", "tiny"),
    rounds=(*[1] * 11, 2),
    smallest_table=0,
)
_SITTING_OUT = Situation(0, ("long_suits",), ("quiet",), ("one_short",), rounds=(2,))
_UNCOMPARED = "differs between runs of one game, and is neither a time nor an id"
_UNREPEATED = "differs between twin games that could not be played again"
_UNFINISHED = "differs between twin games, and more requests are needed to tell why"
_OF_THE_SHUFFLE = "changes with the engine's shuffle or its seed, and may give the cards away"


class ViewSearch:
    def __init__(self, session: Session, random: Random, found: Privacy) -> None:
        self._session, self._random, self._found = session, random, found
        self._noise, self._ids = Noise(), IdWatch()
        self._seats_without_view: set[tuple[int, int]] = set()  # with the size of the table

    def steps(self) -> Iterator[None]:
        """Each step plays a game and its twins."""
        games, tried_seed, found = 0, False, self._found
        while self._session.sizes:
            lacking = [each for each in PHASES if found.compared[each] < _FEWEST_PAIRS]
            is_early = games < _MOST_FIRST_GAMES and not found.leaks
            self._try_other_cards(self._random.choice((is_early and lacking) or [*PHASES]))
            if games % _GAMES_FOR_EACH_SEED == 0 or (is_early and not tried_seed):
                tried_seed |= self._try_other_seed()
            self._noise.next_game()
            games += 1
            if not (is_early and (lacking or not tried_seed)):
                yield

    def _try_other_cards(self, phase: str) -> None:
        random, first = self._random, self._any_game(phase)
        for last in [first[max(first)]] * _TWINS if first else ():
            made = any((state := state_in(e.exchange.reply)) and state.made for e in last.steps)
            gently = made and random.random() < 0.6
            seat = last.viewing.seat
            if hands := twin_hands(last.start, last.games, seat, random, gently=gently):
                twin = last.viewing.with_hands(hands, last.games[0].round.turned)
                second = play_again(self._session, twin)
                self.judge([(first[at], second[at]) for at in first if at in second])

    def _try_other_seed(self) -> bool:
        """The engine shuffles. The twin has the same cards, but supplied, and another seed."""
        session = self._session
        players = self._random.choice(session.sizes[:2])
        seat = self._any_seat(players)
        dealer = (seat - 1) % players  # so that no computer player speaks first
        new = msg.NewRequest(players, None, session.fresh_seed(), dealer=dealer)
        first = watch(session, new, seat, lambda _, done: None if done else msg.DealRequest())
        for at, one in first.items():
            dealt, viewing = one.games[0], one.viewing
            twin = viewing.with_hands(dealt.hands, dealt.round.turned)
            twin = attrs.evolve(twin, new=replace(viewing.new, seed=session.fresh_seed()))
            if (other := play_again(session, twin).get(at)) and one.is_twin_of(other):
                self.judge([(one, other)])
                return True
        return False

    def _any_seat(self, players: int) -> int:
        seats = [s for s in range(players) if (players, s) not in self._seats_without_view]
        return self._random.choice(seats or range(players))

    def _any_game(self, phase: str) -> dict[int, Moment]:
        """It ends some moves into this phase. The last few moments are viewed."""
        session, random = self._session, self._random
        sizes = [size for size in session.sizes if size > 2][:3] or session.sizes
        sizes = session.sizes if random.random() < 0.15 else sizes
        watching = session.rules.broke == "sits-out" and random.random() < 0.3
        scenario = (_SITTING_OUT if watching else _GAMES).scenario(sizes, random)
        size = scenario.players
        stacks = build_stacks(session.rules, size, scenario.stacks, random)
        new = msg.NewRequest(size, None, session.fresh_seed(), stacks, None, scenario.dealer)
        seat = stacks.index(min(stacks)) if watching and stacks else self._any_seat(size)
        hurry = phase == "play" and random.random() < 0.5
        players = Players("quiet" if hurry else scenario.styles[0], random)
        left = random.choice([0, 1, 2, 3, 4, 5, 7] if phase == "bet" else [0, 2, 3, 4, 5, 6, 11])

        def choose(game: Game, _: int) -> msg.PlayRequest | None:
            nonlocal left
            if game.turn is None:
                if game.phase == "over" or game.round.number > scenario.rounds:
                    return None
                return msg.DealRequest(*build_deal(game, scenario.cards[0], random)[:2])
            left -= is_due(game)
            if left < 0:
                return None
            if game.turn == seat and left < _VIEWED and random.random() < 0.25:
                card = random.choice([each for each in game.pack if each not in game.hands[seat]])
                return msg.MoveRequest(seat, "bet 0" if game.phase == "bet" else f"play {card}")
            return msg.MoveRequest(game.turn, move_text(players.choose(game, legal_moves(game))))

        def is_due(game: Game) -> bool:
            return game.round.number == scenario.rounds and game.phase in (phase, "play")

        def looks(game: Game, done: int) -> bool:
            is_special = game.round.number == scenario.rounds and (done == 1 or game.turn == seat)
            return is_special or (left < _VIEWED and is_due(game))

        moments = watch(session, new, seat, choose, looks)
        request, reply, _ = session.step.exchange
        if isinstance(request, msg.ViewRequest) and isinstance(reply, msg.Unsupported):
            self._seats_without_view.add((size, seat))
        return moments

    def judge(self, pairs: Sequence[tuple[Moment, Moment]]) -> None:
        """Moments of one game, each with its twin. Both are played again while a doubt is left."""
        pairs = [(one, other) for one, other in pairs if one.is_twin_of(other)]
        for one, _ in (pair for pair in pairs if pair[0].text == pair[1].text):
            self._count(one)
        trials = [[one, other] for one, other in pairs if one.text != other.text]
        for runs in _LOOKS:
            self._play_until(runs, trials)
            trials = [moments for moments in trials if self._is_open(moments, runs)]
            if runs >= _LOOKS[2]:  # the first that is still open will do, and is the shortest
                trials = trials[:1]

    def _play_until(self, runs: int, trials: list[list[Moment]]) -> None:
        """A computer player may choose otherwise, so a run may end before some moments."""
        misses = 0
        while short := [moments for moments in trials if len(moments) < runs]:
            side = _RUNS[len(short[-1])]
            again = play_again(self._session, short[-1][side].viewing)
            before = len(short[-1])
            for moments in (each for each in short if _RUNS[len(each)] == side):
                wanted = moments[side]
                moment = again.get(len(wanted.viewing.course))
                if moment and moment.is_repeat_of(wanted):
                    moments.append(moment)
            misses += len(short[-1]) == before
            if misses > 6 * (before - 1) or (misses and before == 2 and _is_shuffled(short[-1][0])):
                trials, misses = [each for each in trials if each is not short[-1]], 0

    def _is_open(self, moments: list[Moment], runs: int) -> bool:
        """Compare the runs so far, and say whether more are needed."""
        one, other = moments[:2]
        found = self._found
        if len(moments) < runs and _is_shuffled(one):  # the seed does not fix the shuffle
            return False
        views = [(side, each.view) for side, each in zip(_RUNS, moments, strict=False)]
        comparison = compare(views, self._noise)
        for place in [each for each, why in found.uncompared.items() if why == _UNFINISHED]:
            del found.uncompared[place]
        suspects = comparison.suspects
        if len(moments) < runs:
            if comparison.is_plain:
                self._doubt(suspects[0].place, _UNREPEATED)
            return False
        if not suspects:
            self._settle(comparison, one)
            return False
        if comparison.is_plain and not self._is_news(suspects, one):
            return False
        if runs == len(_RUNS):
            self._convict(comparison, one, other)
            return False
        if comparison.is_plain or runs >= _LOOKS[2]:  # the requests may run out before the proof
            self._doubt(suspects[0].place, _UNFINISHED)
        return True

    def _settle(self, comparison: Comparison, moment: Moment) -> None:
        """Nothing tells the twins apart. What had to be left out, to find that?"""
        for fact in comparison.varying[:1]:
            self._doubt(fact.place, _UNCOMPARED)
        for part in comparison.ours.ids:
            if is_named_as_a_seed(part.place, part.after):
                self._doubt(part.place, "is called a seed, and may be that of the shuffle")
        self._ids.note(comparison.ours.ids, moment.games, moment.viewing.seat)
        self._found.card_ids = dict(self._ids.doubts())
        self._count(moment)

    def _count(self, moment: Moment) -> None:
        self._session.evidence.checks[RULE] += 1
        self._found.compared[moment.games[-1].phase] += 1

    def _doubt(self, place: str, why: str) -> None:
        self._found.uncompared.setdefault(place, why)

    def _is_news(self, suspects: list[Fact], moment: Moment) -> bool:
        """Whether a leak here would be a new one, or a known one in a far shorter game."""
        leaks = self._found.leaks
        if (
            _is_shuffled(moment)
            and self._found.uncompared.get(suspects[0].place) == _OF_THE_SHUFFLE
        ):
            return False
        for field in _plainest_by_field(suspects):
            if field in leaks:
                if 2 * len(moment.steps) < len(leaks[field].game) - 4:
                    return True
            elif len(leaks) < (_MOST_LEAKS if suspects[0].about == About.WORD else 1):
                return True
        return False

    def _convict(self, comparison: Comparison, one: Moment, other: Moment) -> None:
        suspects, seat = comparison.suspects, one.viewing.seat
        if _is_shuffled(one):
            suspects = [fact for fact in suspects if _tells_the_seed(fact, one.viewing)]
            for fact in comparison.suspects[:1] if not suspects else ():
                self._doubt(fact.place, _OF_THE_SHUFFLE)
            what = f"seat {seat} is shown the seed of the shuffle, from which all the hands follow"
            twin = "has the same cards and another seed"
        else:
            what = f"what seat {seat} is shown depends on cards that it may not see"
            twin = f"is the same but that {changes_between(one.games[0], other.games[0])}"
        for field, facts in list(_plainest_by_field(suspects).items())[:_MOST_LEAKS]:
            here, there = (_told(facts, each) for each in (comparison.ours, comparison.theirs))
            self._found.leaks[field] = Failure(
                rule=RULE,
                message=f"{what}, at `{printable(facts[0].place)}`",
                expected=f"the same in both games; in this one {here}",
                got=f"{there}, in a twin game that {twin}",
                game=tuple(step.exchange for each in (one, other) for step in each.steps),
                steps=one.round,
                marks=frozenset([field]),
            )


def _is_shuffled(moment: Moment) -> bool:
    return moment.viewing.course[0].request == msg.DealRequest()


def _tells_the_seed(fact: Fact, viewing: Viewing) -> bool:
    seed = viewing.new.seed or 0
    is_spelt = str(seed) in str(fact.detail) or f"{seed:x}" in str(fact.detail).lower()
    return (is_spelt and fact.about <= About.PIECE) or is_named_as_a_seed(fact.place)


def _plainest_by_field(facts: list[Fact]) -> dict[str, list[Fact]]:
    """One leak has many places, so each field of the view is told of once, by its first place."""
    by_field: dict[str, list[Fact]] = {}
    for fact in (each for each in facts if each.about == facts[0].about):
        field = re.sub(r"^(view[^.]*\.[^.\[]*).*", r"\1", re.sub(r"\d+", "", fact.place))
        alike = by_field.setdefault(field, [])
        alike += [fact] if not alike or alike[0].place == fact.place else []
        if fact.about > About.WORD and len(by_field) > 1:  # these differ wherever a leak reaches
            del by_field[field]
    return by_field


def _told(facts: list[Fact], portrait: Portrait) -> str:
    """What one view has of these facts, which are of one kind and one place."""
    fact, there = facts[0], [each for each in facts if portrait[each]]
    if fact.about <= About.PIECE:
        words = [str(each.detail) for each in there for _ in range(portrait.facts[each] or 1)]
        text = f"it has {' '.join(words)}" if words else "it has none of that"
    elif fact.about == About.PATH:
        text = f"{fact.detail} is {'missing' if portrait[fact] is None else portrait[fact]}"
    else:
        links = (each.detail for each in there if isinstance(each.detail, str))
        text = next(links, "its parts are put together in a way of their own")
    return printable(text, 300)
