"""The reference, or a misreading of it, as an adapter."""

import random
from collections.abc import Sequence
from functools import cache

import msgspec

from poch_conformance.errors import InputError, ReadingError
from poch_conformance.misreadings.played_rules import logic_of
from poch_conformance.misreadings.rewire import REFERENCE, Logic, rewire
from poch_conformance.protocol import messages as msg
from poch_conformance.protocol.messages import State
from poch_conformance.protocol.notation import state_of
from poch_conformance.protocol.rulesets import rules_from_json, rules_to_json
from poch_conformance.protocol.valid_deals import deal_faults
from poch_conformance.version import SUITE_VERSION
from poch_ref import Game, IllegalMove, InvalidSetup, RuleSet
from poch_ref.options import BASES

NO_GAME = msg.Unsupported("no game has been started")


class ReferenceAdapter:
    """Plays every rule set, with every ability. The first of `claims` is its default."""

    def __init__(self, claims: Sequence[RuleSet] = (), logic: Logic = REFERENCE) -> None:
        self.claims = tuple(claims or BASES.values())
        self.logic = self._own_logic = logic  # with the house rules of the game in play; without
        self.game: Game | None = None
        self.random = random.Random()

    def hello(self) -> msg.Hello:
        claims = tuple(rules_to_json(rules) for rules in self.claims)
        return msg.Hello("poch_ref", SUITE_VERSION, claims, tuple(range(2, 11)), msg.ABILITIES)

    def new(self, request: msg.NewRequest) -> State | msg.Unsupported:
        try:
            rules = self.rules_for(request.rules)
            game = (logic := _under(rules, self._own_logic)).set_up(rules, request)
        except ReadingError:
            raise
        except (InputError, InvalidSetup) as error:
            return msg.Unsupported(str(error))
        self.logic = logic
        self.random.seed(request.seed)
        return self.go_to(game)

    def deal(self, request: msg.DealRequest) -> msg.Dealt | msg.Refused | msg.Unsupported:
        if (game := self.game) is None:
            return NO_GAME
        try:
            self.logic.require_deal_due(game)
        except IllegalMove as error:
            return msg.Refused(str(error), self.show(game))
        if request.hands is None or request.turned is None:
            hands, turned = self.logic.deal_out(game, self.shuffled(game.pack))
        elif faults := deal_faults(game, request.hands, request.turned):
            return msg.Unsupported(f"this dealer could not have dealt that: {faults[0].message}")
        else:
            hands, turned = request.hands, request.turned
        state = self.go_to(self.logic.start_round(game, hands, turned))
        return msg.Dealt(game.round.dealer, hands, turned, state)

    def move(self, request: msg.MoveRequest) -> State | msg.Refused | msg.Unsupported:
        if (game := self.game) is None:
            return NO_GAME
        try:
            return self.go_to(self.logic.after(game, request))
        except IllegalMove as error:
            return msg.Refused(str(error), self.show(game))

    def rank(self, request: msg.RankRequest) -> msg.Ranked | msg.Unsupported:
        try:
            rules = self.rules_for(request.rules)
        except InputError as error:
            return msg.Unsupported(str(error))
        compare = _under(rules, self._own_logic).compare_hands
        return msg.Ranked(tuple(compare(rules, request.trump, *pair) for pair in request.pairs))

    def view(self, request: msg.ViewRequest) -> msg.Viewed | msg.Unsupported:
        """2.13: of the hands, only the seat's own."""
        if (game := self.game) is None or request.seat not in range(game.table.players):
            return msg.Unsupported("there is no such seat")
        view = msgspec.structs.asdict(state_of(game, self.logic.legal_moves(game)))
        view |= {"hands": [len(hand) for hand in game.hands], "hand": game.hands[request.seat]}
        view |= {"turned": game.round.turned} | ({} if game.turn == request.seat else {"legal": ()})
        return msg.Viewed({name: value for name, value in view.items() if value is not None})

    def rules_for(self, named: msg.RulesJson | None) -> RuleSet:
        return self.claims[0] if named is None else rules_from_json(named)

    def shuffled(self, pack: Sequence[str]) -> list[str]:
        deck = list(pack)
        self.random.shuffle(deck)
        return deck

    def go_to(self, game: Game) -> State:
        self.game = game
        return self.show(game)

    def show(self, game: Game) -> State:
        return state_of(game, self.logic.legal_moves(game))


@cache
def _under(rules: RuleSet, own: Logic) -> Logic:
    """The rule set's house rules, with the engine's own misreadings on top."""
    if not (declared := logic_of(rules).replacements):
        return own
    return rewire([*declared, *(each for each in own.replacements if each not in declared)])
