"""Plays a failing game from a clean start, and finds the earlier games that its fault needs."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import attrs

from poch_conformance.generate.game_script import Action, GameScript
from poch_conformance.generate.stacks import build_pools, build_stacks
from poch_conformance.live.other_rule_sets import other_openings, session_for
from poch_conformance.live.playback import Playback, scripts_of, with_cards_supplied
from poch_conformance.live.session import OutOfRequests, Session
from poch_conformance.protocol.messages import DealRequest, Exchange, NewRequest
from poch_conformance.protocol.states import state_in
from poch_conformance.referee.evidence import Deviation
from poch_conformance.referee.referee import Referee

Games = Sequence[GameScript]

_OPENINGS = (0, 1, 2, 4, 8)  # how many requests after its `new` an earlier game is cut to


class Attempt(NamedTuple):
    """What came of some games. `played` has the exchanges of them all."""

    found: Deviation | None
    faithful: bool
    played: tuple[Exchange, ...]


@attrs.frozen
class CleanStart:
    """`session` makes one that ends at a limit. `shows` tells the fault from any other."""

    session: Callable[[float], Session]
    shows: Callable[[Deviation], bool]

    def play(self, games: Games, limit: float = math.inf) -> Attempt:
        """As `poch replay` would: if the engine deals otherwise, the cards are supplied."""
        attempt = self._play(games, limit)
        if attempt.found or attempt.faithful or "deal" not in self.session(limit).can:
            return attempt
        return self._play([*games[:-1], with_cards_supplied(games[-1])], limit)

    def _play(self, games: Games, limit: float) -> Attempt:
        session, played = self.session(limit), list[Exchange]()
        session.link.restart()
        if not session.link.can_restart and session.sizes:  # the nearest thing to a restart
            Playback(session).play(GameScript(NewRequest(session.sizes[0], seed=0), ()))
        session.watch = played.append
        for script in games[:-1]:
            own = session_for(session, script)
            own.watch = played.append
            Playback(own, improvise=True).play(script)
        last = Playback(session, self.shows).play(games[-1])
        return Attempt(last.found, last.faithful, tuple(played))

    def after_earlier_games(self, witness: Deviation, first: Deviation, limit: float) -> Attempt:
        """The fault, after as little as it needs. `first` is where the search first saw it.

        What takes few requests is tried even past `limit`.
        """
        session = self.session(limit)
        tries = [(games, math.inf) for games in _short_preludes(session, first)]
        tries += [(games, limit) for games in _short_preludes(session, witness) if first != witness]
        tries += [(games, limit) for each in (first, witness) for games in _long(session, each)]
        for games, most in tries:
            with suppress(OutOfRequests):
                # Twice, since a fault that strikes at random has nothing to do with earlier games.
                if self.play(games, most).found and (again := self.play(games, most)).found:
                    return self._shortened(games, again, limit)
        return Attempt(None, True, ())

    def _shortened(self, games: Games, best: Attempt, limit: float) -> Attempt:
        with suppress(OutOfRequests):
            while True:
                for fewer in _shorter(games):
                    if (attempt := self.play(fewer, limit)).found:
                        games, best = fewer, attempt
                        break
                else:
                    break
        return best

    def remembers(self, witness: Deviation, first: Deviation, limit: float) -> bool:
        """Whether an engine that cannot be restarted shows the fault because of earlier games.

        It does if the fault changes after a game with another set-up, or if a game that it once
        played right now has the fault.
        """
        session = self.session(limit)
        games = _games(session, witness.game)
        if not isinstance(new := witness.game[0].request, NewRequest):
            return False
        chose = (state := state_in(witness.game[-1].reply)) and state.made
        again = self.play([_untidy_game(session, new.players), *games])
        if not again.found and again.faithful and not chose:
            return True
        if again.found and len(witness.game) == 1:
            return state_in(again.found.game[-1].reply) != state or self._has_changed(first)
        return self._has_changed(first, limit)

    def _has_changed(self, first: Deviation, limit: float = math.inf) -> bool:
        session = self.session(limit)
        with suppress(OutOfRequests):
            for game in sorted(_right_games(session, first.earlier), key=len):
                script, length = _games(session, game)[0], len(first.game)
                if length == 1:  # the fault is in the set-up
                    script = attrs.evolve(script, actions=())
                found = Playback(session, self.shows).play(script).found
                if found and _same_until_the_last_reply(found.game, game):
                    return True
        return False


def _games(session: Session, exchanges: Sequence[Exchange]) -> list[GameScript]:
    return scripts_of(exchanges, session.rules)


def whole_games(exchanges: Sequence[Exchange]) -> list[Sequence[Exchange]]:
    """The exchanges game by game, less any that come before the first `new`."""
    starts = [at for at, each in enumerate(exchanges) if isinstance(each.request, NewRequest)]
    return [exchanges[a:b] for a, b in zip(starts, [*starts[1:], None], strict=False)]


def _right_games(session: Session, exchanges: Sequence[Exchange]) -> Iterator[Sequence[Exchange]]:
    for game in whole_games(exchanges):
        referee = Referee(session.rules)
        if state_in(game[0].reply) and not any(referee.judge(e) and referee.found for e in game):
            yield game


def _same_until_the_last_reply(now: Sequence[Exchange], then: Sequence[Exchange]) -> bool:
    """Whether the engine had the same cards and made the same choices, as far as `now` goes."""

    def choices(exchange: Exchange) -> object:
        state = state_in(exchange.reply)
        return getattr(exchange.reply, "hands", None), state and state.made

    if len(now) > len(then) or ((state := state_in(now[-1].reply)) is not None and state.made):
        return False
    last = choices(now[-1]) == choices(then[len(now) - 1]) or not hasattr(now[-1].reply, "dealer")
    return last and all(a.reply == b.reply for a, b in zip(now[:-1], then, strict=False))


def _untidy_game(session: Session, players: int) -> GameScript:
    """One that supplies all that it can, and is broken off after the deal."""
    stacks = build_stacks(session.rules, players, "modest", session.random)
    pools = build_pools(session.rules, "carried", session.random)
    new = NewRequest(players, seed=0, stacks=stacks, pools=pools, dealer=players - 1)
    return GameScript(new, (Action("deal", DealRequest()),))


def _history(session: Session, witness: Deviation) -> list[GameScript]:
    return [each for each in _games(session, witness.earlier) if each.new]


def _short_preludes(session: Session, witness: Deviation) -> Iterator[Games]:
    """The failing game after the game before it, all the earlier set-ups, or other rule sets."""
    history, games = _history(session, witness), _games(session, witness.game)
    set_ups = [attrs.evolve(each, actions=()) for each in history]
    for prelude in (history[-1:], set_ups, *([each] for each in other_openings(session))):
        if prelude:
            yield [*prelude, *games]


def _long(session: Session, witness: Deviation) -> Iterator[Games]:
    history, games = _history(session, witness), _games(session, witness.game)
    yield games * 2
    yield [*history, *games]
    yield [*history[-1:], *games] * 4  # what is left behind may add up


def _shorter(games: Games) -> Iterator[Games]:
    """Fewer earlier games, and then less of a single one."""
    *earlier, last = games
    if len(earlier) > 1:
        half = len(earlier) // 2
        for kept in (earlier[half:], earlier[:half], earlier[1:]):
            yield [*kept, last]
        return
    for length in _OPENINGS:
        if length < len(earlier[0].actions):
            yield [attrs.evolve(earlier[0], actions=earlier[0].actions[:length]), last]
