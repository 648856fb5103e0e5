"""Stand-ins for other people's engines: the reference with their habits, and with faults."""

import random

import msgspec

from poch_conformance.misreadings.engine import ReferenceAdapter
from poch_conformance.misreadings.misreading import logic_with
from poch_conformance.options.combinations import mended
from poch_conformance.options.records import values_of
from poch_conformance.protocol.messages import ABILITIES, Unsupported
from poch_conformance.protocol.notation import only_move
from poch_ref.options import BASES, OPTIONS

ONE_AT_A_TIME = tuple(each for each in ABILITIES if each != "ahead")


class Engine(ReferenceAdapter):
    """Plays `rules` (or `plays`, whatever it is asked for) with the given misreadings.

    `forced` is "waits", "makes" or "sometimes". Unless `seeded`, it ignores seeds (but is
    repeatable as a whole, for the tests' sake). A `terse` one cannot express a move out of turn.
    """

    def __init__(
        self,
        rules,
        misreadings=(),
        *,
        can=ABILITIES,
        legal=True,
        forced="waits",
        seeded=True,
        terse=False,
        players=None,
        plays=None,
    ):
        super().__init__([rules], logic_with(misreadings))
        self.can, self.legal, self.forced, self.seeded = tuple(can), legal, forced, seeded
        self.terse, self.players, self.plays = terse, players, plays
        self.whim = random.Random(1441)

    def hello(self):
        hello = super().hello()
        return msgspec.structs.replace(hello, can=self.can, players=self.players or hello.players)

    def new(self, request):
        for ability in ("stacks", "pools", "dealer"):
            assert ability in self.can or getattr(request, ability) is None, ability
        if not self.seeded:
            request = msgspec.structs.replace(request, seed=self.whim.getrandbits(60))
        if request.dealer is None:
            first = random.Random(request.seed).randrange(request.players)
            request = msgspec.structs.replace(request, dealer=first)
        return super().new(request)

    def deal(self, request):
        assert "deal" in self.can or request.hands is None
        reply = super().deal(request)
        assert not isinstance(reply, Unsupported), reply.text
        return reply

    def move(self, request):
        if self.terse and request.seat != self.game.turn:
            return Unsupported("actions carry no seat")
        return super().move(request)

    def rank(self, request):
        assert "rank" in self.can
        return super().rank(request)

    def rules_for(self, named):
        return self.plays or super().rules_for(named)

    def go_to(self, game):
        for _ in range(500):  # a faulty engine's forced moves may never end
            move = only_move(self.logic.legal_moves(game))
            if move is None or not self.makes_forced_move():
                break
            game = self.logic.make_move(game, game.turn, move)
        return super().go_to(game)

    def makes_forced_move(self):
        return self.forced == "makes" or (self.forced == "sometimes" and self.whim.random() < 0.6)

    def show(self, game):
        state = super().show(game)
        return state if self.legal else msgspec.structs.replace(state, legal=None)


BARE = {"can": (), "legal": False, "forced": "makes", "seeded": False}


def random_rules(chance):
    """A valid rule set, with anything from a few options changed to all of them."""
    names = chance.sample(list(OPTIONS), chance.randint(1, len(OPTIONS)))
    changes = {name: chance.choice(values_of(name)) for name in names}
    return mended(chance.choice(list(BASES)), changes)
