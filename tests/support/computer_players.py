"""Stand-ins for apps: engines whose computer players move by themselves, and that keep a log."""

import json
import random
import time
import uuid

from msgspec.structs import replace

from poch_conformance.generate.players import Players
from poch_conformance.options.combinations import table_sizes
from poch_conformance.protocol.messages import (
    DealRequest,
    Dealt,
    MadeMove,
    MoveRequest,
    NewRequest,
    State,
    Viewed,
)
from poch_conformance.protocol.notation import move_text, only_move
from poch_conformance.protocol.states import state_in
from support.engines import Engine

_STYLES = ("mixed", "mixed", "late", "bluff", "showdown", "quiet", "edge", "all_in", "war")


class App(Engine):
    """Plays every seat but the `humans`. A `noisy` one has times and random ids in its views.

    `tells` is "all", "choices" (forced moves are left out of `made`) or "nothing".
    """

    def __init__(self, rules, misreadings=(), *, humans=(0,), tells="all", noisy=False, **habits):
        super().__init__(rules, misreadings, **habits)
        self.humans, self.tells, self.noisy = humans, tells, noisy

    def go_to(self, game):
        made, players = [], Players(self.random.choice(_STYLES), self.random)
        while game.turn is not None and len(made) < 500:
            moves = self.logic.legal_moves(game)
            forced = only_move(moves)
            if not moves or (
                game.turn in self.humans and not (forced and self.makes_forced_move())
            ):
                break
            move = forced or self.choose(players, game, moves)
            made.append((MadeMove(game.turn, move_text(move)), forced))
            game = self.logic.make_move(game, game.turn, move)
        self.game = game
        told = [each for each, forced in made if self.tells == "all" or not forced]
        return replace(self.show(game), made=None if self.tells == "nothing" else tuple(told))

    def choose(self, players, game, moves):
        return players.choose(game, moves)

    def view(self, request):
        view = super().view(request).view
        noise = {
            "sent": time.time(),
            "second": int(time.time()),
            "id": str(uuid.uuid4()),
            "seats": {uuid.uuid4().hex: seat for seat in range(2)},
            "hand": random.SystemRandom().sample(view["hand"], len(view["hand"])),
        }
        return Viewed(view | noise if self.noisy else view)


def logged(engine, players, rounds, seed):
    """The exchanges of one game in which the engine plays every seat."""
    request = NewRequest(players, engine.hello().rules[0], seed=seed)
    exchanges = [(request, engine.new(request))]
    while len(exchanges) <= rounds and state_in(exchanges[-1][1]).phase == "deal":
        exchanges.append((DealRequest(), engine.deal(DealRequest())))
    return exchanges


def records_of(exchanges):
    """Nothing but the deals, the moves that were accepted, and the stacks after each round."""
    games = []
    for request, reply, *_ in exchanges:
        if isinstance(request, NewRequest) and isinstance(reply, State):
            start = {"players": request.players, "stacks": reply.stacks, "pools": reply.pools}
            games.append({**request.rules, **start, "steps": []})
        elif isinstance(reply, State | Dealt):
            steps, state = games[-1]["steps"], state_in(reply)
            if isinstance(request, MoveRequest):
                steps.append(f"{request.seat}: {request.move}")
            else:
                games[-1].setdefault("dealer", reply.dealer)
                steps.append({"hands": [*map(" ".join, reply.hands)], "turned": reply.turned})
            steps += [f"{each.seat}: {each.move}" for each in state.made or ()]
            steps += [{"expect": {"stacks": state.stacks}}] * (state.turn is None)
    return games


def write_records(path, games):
    path.write_text("".join(json.dumps(game) + "\n" for game in games))
    return path


def app_log(rules, misreadings=(), *, games=8, rounds=4, tells="all"):
    """Records of an app's games, at the tables that the rule set allows."""
    app, sizes = App(rules, misreadings, humans=(), tells=tells), table_sizes(rules)
    logs = (logged(app, sizes[seed % len(sizes)], rounds, seed) for seed in range(games))
    return [game for log in logs for game in records_of(log)]
