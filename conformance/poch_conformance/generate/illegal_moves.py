"""Illegal moves, each with one mistake, at every boundary of the position."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from poch_conformance.misreadings.played_rules import legal_moves, logic_of, own_readings_in
from poch_conformance.protocol.messages import DealRequest, MoveRequest, PlayRequest
from poch_conformance.protocol.notation import move_text
from poch_ref import Bet, Bets, Game, Move
from poch_ref.equipment import SUITS
from poch_ref.limits import ceilings, least_bet
from poch_ref.state import Betting, changed


class Probe(NamedTuple):
    mistake: str
    seat: int
    move: str  # "deal" for a deal

    def request(self) -> PlayRequest:
        return DealRequest() if self.move == "deal" else MoveRequest(self.seat, self.move)


def is_legal(game: Game, request: PlayRequest) -> bool:
    return logic_of(game.table.rules).veto(game, request) is None


def near_misses(game: Game, random: Random) -> Iterator[Probe]:
    """Moves of the right kind, just outside a limit or by an absent seat. Some will be legal."""
    seat, stage = game.turn, game.stage
    if seat is None:
        return
    for absent in {*range(game.table.players)}.difference(game.round.seats):
        move = {"ante": "ante", "bet": "call"}.get(game.phase, f"play {random.choice(game.pack)}")
        yield Probe(f"a seat that sits out, in phase {game.phase}", absent, move)
    if isinstance(stage, Betting):
        yield Probe("pass", seat, "pass")
        yield Probe("call", seat, "call")
        yield Probe("below the least bet", seat, f"bet {least_bet(game, stage) - 1}")
        yield Probe("the least bet", seat, f"bet {least_bet(game, stage)}")
        for most, (rule, _) in ceilings(game, stage):
            yield Probe(f"above the limit of {rule}", seat, f"bet {most + 1}")
        for bets in legal_moves(game)[-1:] if own_readings_in(game.table.rules) else ():
            ends = (bets.least - 1, (bets.most or 0) + 1) if isinstance(bets, Bets) else ()
            yield from (Probe("outside a reading's limits", seat, f"bet {each}") for each in ends)
    elif game.phase == "ante":
        pools = game.table.board.ante_pools
        affordable = game.stacks[seat] // game.table.rules.ante_chips
        too_many = random.sample(pools, max(0, min(len(pools), affordable + 1)))
        yield Probe("a pool too many", seat, " ".join(["ante", *too_many]))
        stranger = random.choice(["poch", "poch", "centre", "gleich", "mornifle", "house"])
        yield Probe("a pool that takes no ante", seat, f"ante {stranger}")
    else:
        yield Probe("pass in the play-out", seat, "pass")
        for card in random.sample(game.hands[seat], min(len(game.hands[seat]), 3)):
            yield Probe("a card that is not due", seat, f"play {card}")
        with_the_pack = changed(game, hands=(game.pack,) * game.table.players)
        if due := logic_of(game.table.rules).legal_moves(with_the_pack):
            yield Probe(
                "a card that would do, if it were held", seat, move_text(random.choice(due))
            )
        if game.table.rules.play_out == "suits":
            yield Probe("a suit that is not open", seat, f"suit {random.choice(SUITS)}")


def stray_move(game: Game, moves: Sequence[Move | Bets], random: Random) -> Probe:
    """A move by the wrong seat, of the wrong phase, or far outside the limits. It may be legal."""
    seat = random.randrange(game.table.players) if game.turn is None else game.turn
    kind = random.random()
    if game.turn is None or kind < 0.3:
        card = random.choice(game.hands[seat] or game.pack)
        other = ["deal", "pass", "call", "bet 1", f"play {card}", f"suit {card[1]}", "ante"]
        move = random.choice([*other, "ante king", "deal"])
        return Probe(f"`{move.split()[0]}` in phase {game.phase}", seat, move)
    if kind < 0.7:
        return _out_of_turn(game, moves, random)
    if isinstance(game.stage, Betting):
        stake = random.choice([0, -1, -7, game.stage.stakes[seat], sum(game.stacks) + 1000])
        return Probe("a bet of nothing or too much", seat, f"bet {stake}")
    card = random.choice([game.round.turned, *random.sample(game.pack, 4)])
    return Probe("a card that is not held", seat, f"play {card}")


def _out_of_turn(game: Game, moves: Sequence[Move | Bets], random: Random) -> Probe:
    seat = random.choice([each for each in range(game.table.players) if each != game.turn])
    due = random.choice(moves)
    move = move_text(Bet(due.least) if isinstance(due, Bets) else due)
    if game.phase == "play" and game.hands[seat] and random.random() < 0.7:
        alike = [card for card in game.hands[seat] if move[:-1] == f"play {card[0]}"]
        move = f"play {random.choice(alike or game.hands[seat])}"
    return Probe(f"out of turn in phase {game.phase}", seat, move)
