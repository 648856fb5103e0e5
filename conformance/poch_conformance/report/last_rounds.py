"""The rounds of a failure's game that a report tells: the last, and any that leads to the fault."""

from collections.abc import Sequence

import attrs

from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.messages import Dealt, Exchange, State
from poch_conformance.protocol.states import state_in
from poch_conformance.referee.referee import Referee
from poch_conformance.referee.result import Failure, Step
from poch_conformance.report.happened import moves_in


@attrs.define
class ToldRound:
    """A request for a deal and what follows it, or what comes before a game's first."""

    number: int  # 0 if it has none, or that is not known
    before: State | None
    steps: list[Step]

    @property
    def dealt(self) -> Dealt | None:
        reply = self.steps[0].exchange.reply
        return reply if isinstance(reply, Dealt) else None

    @property
    def moves_so_far(self) -> list[msg.MadeMove]:
        """Before its last request."""
        return [move for step in self.steps[:-1] for move in moves_in(step)]

    @property
    def state_so_far(self) -> State | None:
        """Before its last request, if that is not the deal."""
        states = (state_in(step.exchange.reply) for step in reversed(self.steps[:-1]))
        return next(filter(None, states), None)


def last_rounds(failure: Failure) -> list[ToldRound]:
    """The last step shows the fault. No one game shows a biased shuffle."""
    game = failure.game or [step.exchange for step in failure.steps]
    if failure.sample or not game:
        return []
    game = _games(game)[0 if twin_of(failure) else -1]
    judged = _of_record(failure) if failure.step else list(failure.steps)
    earlier = game[: max(0, len(game) - len(failure.steps))]
    rounds = _needed(failure, _rounds([*map(Step, earlier), *judged]))
    if sum(len(each.steps) for each in rounds) > len(judged):  # a failure keeps only one round's
        referee = Referee(failure.judged_by or failure.rule_set)
        steps = [attrs.evolve(referee.judge(each), exchange=each) for each in earlier]
        rounds = _needed(failure, _rounds([*steps, *judged]))
    for each in rounds:
        _renumber(each, is_record=bool(failure.step))
    return rounds


def twin_of(failure: Failure) -> Dealt | None:
    """For a leak (2.13), the last deal of the second game; the first is the one that is told."""
    games = _games(failure.game) if failure.rule == "2.13" else []
    deals = [each.reply for game in games[1:] for each in game if isinstance(each.reply, Dealt)]
    return deals[-1] if deals else None


def _games(exchanges: Sequence[Exchange]) -> list[list[Exchange]]:
    games: list[list[Exchange]] = []
    for each in exchanges:
        starts = isinstance(each.request, msg.NewRequest) and not isinstance(
            each.reply, msg.Unsupported
        )
        games += [[]] if starts or not games else []
        games[-1].append(each)
    return games


def _rounds(steps: Sequence[Step]) -> list[ToldRound]:
    """If the fault is a deal that was not due, it stays in the round that it breaks into."""
    rounds: list[ToldRound] = []
    latest: State | None = None
    for step in steps:
        request, reply, _ = step.exchange
        is_due = isinstance(request, msg.DealRequest) and (not latest or latest.phase == "deal")
        if rounds and (is_due if step is steps[-1] else isinstance(reply, Dealt)):
            rounds.append(ToldRound(rounds[-1].number + 1, latest, []))
        elif not rounds or (isinstance(request, msg.NewRequest) and step is steps[-1]):
            rounds.append(ToldRound(0, None, []))
        rounds[-1].steps.append(step)
        latest = state_in(reply) or latest
    return rounds


def _needed(failure: Failure, rounds: list[ToldRound]) -> list[ToldRound]:
    """A shrunk game has no idle round. Who deals, and to whom, comes of the round before."""
    if len(rounds) < 2 or not rounds[-2].dealt or not rounds[-1].number or failure.rule == "2.13":
        return rounds[-1:]
    at_the_deal = len(rounds[-1].steps) == 1 and not failure.expected_state
    of_the_cards = failure.rule.startswith(("1.", "2.", "8.2", "9.8"))
    return rounds[-2 if not failure.line or (at_the_deal and not of_the_cards) else -1 :]


def _renumber(told: ToldRound, *, is_record: bool) -> None:
    """Of a record only the last round is kept, and of a very long game only the latest ones."""
    games = (game for step in told.steps for game in step.games if game.turn is not None)
    number = next((game.round.number for game in games), 0)
    if told.number == 1 < number and not is_record:
        told.before = None
    told.number = number if is_record else max(number, told.number)


def _of_record(failure: Failure) -> list[Step]:
    """A record's `expect` comes as its latest move once more."""
    *steps, last = failure.steps
    reply, expected = last.exchange.reply, failure.expected_state
    if last.veto or not expected or not isinstance(reply, State | Dealt):
        return list(failure.steps)
    games = last.games
    if not games and (made := [at for at, step in enumerate(steps) if step.games]):
        steps, games = steps[: made[-1]], steps[made[-1]].games
    return [*steps, Step(last.exchange, games)]
