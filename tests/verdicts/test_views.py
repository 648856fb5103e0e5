"""2.13: a view passes only if all of it was compared, apart from times and opaque ids."""

import base64
import gzip
import hashlib
import itertools
import json
import random
import secrets
import time
import uuid
from datetime import UTC, datetime

import pytest

from poch_conformance import Viewed, check
from poch_conformance.checking.replay import replay
from poch_conformance.checking.saved import save
from poch_conformance.protocol.adapter import LocalLink
from poch_conformance.protocol.messages import NewRequest
from poch_conformance.protocol.rulesets import read_rule_set
from poch_conformance.report.html_report import to_html
from poch_conformance.report.terminal import failure_text
from poch_ref.ranking import best_seats, best_set, ranks_in_order
from support.computer_players import App

HISTORIC = read_rule_set("historic")
LOTS = random.SystemRandom()
COUNTER = itertools.count()


def showing(extra, rules=HISTORIC, **habits):
    """An engine whose views have times, ids, and whatever `extra(engine, seat)` gives."""

    class Showing(App):
        def new(self, request):
            self.seed, self.ids = request.seed, [uuid.uuid4().hex for _ in range(request.players)]
            return super().new(request)

        def view(self, request):
            return Viewed(super().view(request).view | {"extra": extra(self, request.seat)})

    return Showing(rules, **{"humans": range(10), "noisy": True} | habits)


def checked(engine):
    return check(engine, seed=1, requests=2000, search="directed")


def by_id(engine, values):
    return dict(sorted(zip(engine.ids, values, strict=True)))  # so their order is random too


def hidden(engine, seat):
    return [card for other, hand in enumerate(engine.game.hands) if other != seat for card in hand]


def undealt_in_any_order(engine, _):
    cards = [c for c in engine.game.pack if all(c not in hand for hand in engine.game.hands)]
    return LOTS.sample(cards, len(cards))


def is_ahead(engine, seat):
    game = engine.game
    return game.phase == "bet" and seat in best_seats(game, game.round.seats)


def hands_by_random_id(engine, _):
    return by_id(engine, engine.game.hands)


def bitmaps_by_random_id(engine, _):
    return by_id(engine, [[c in hand for c in engine.game.pack] for hand in engine.game.hands])


def id_of_the_best_hand(engine, _):
    game = engine.game
    best = engine.ids[best_seats(game, game.round.seats)[0]]
    return {"players": by_id(engine, [{"seat": s} for s in range(len(game.hands))]), "best": best}


def json_text(engine, _):
    return "42" + json.dumps(["state", {"t": time.time(), "hands": engine.game.hands}])


def zipped_text(engine, seat):
    return base64.b64encode(gzip.compress(json_text(engine, seat).encode())).decode()


def hash_of_the_hands(engine, _):
    return by_id(engine, [hashlib.md5(str(h).encode()).hexdigest() for h in engine.game.hands])


def card_inside_an_id(engine, seat):
    return secrets.token_hex(5) + min(hidden(engine, seat)) + secrets.token_hex(5)


def noisy_hint(engine, seat):
    return sum(card[0] == "K" for card in hidden(engine, seat)) + LOTS.random() / 2


def deadline_by_the_hand(engine, _):
    return {"deadline": time.time() + (30 if is_ahead(engine, engine.game.turn) else 10)}


def hand_that_is_all_in(engine, _):
    game = engine.game
    stakes = enumerate(getattr(game.stage, "stakes", ()))
    return [game.hands[seat] for seat, stake in stakes if stake and not game.stacks[seat]]


def seed_of_the_shuffle(engine, _):
    return f"table-{engine.seed}"


@pytest.mark.parametrize(
    "extra",
    [
        undealt_in_any_order,
        hands_by_random_id,
        bitmaps_by_random_id,
        id_of_the_best_hand,
        json_text,
        zipped_text,
        hash_of_the_hands,
        card_inside_an_id,
        seed_of_the_shuffle,
    ],
)
def test_a_leak_is_named_by_its_place_and_both_games_are_saved(extra, tmp_path):
    result = checked(showing(extra))
    (failure,) = result.failures
    assert failure.rule == "2.13" and "`view.extra" in failure.message and not failure.more_faults
    assert sum(isinstance(each.request, NewRequest) for each in failure.game) == 2
    assert "twin game" in " ".join(failure_text(failure).split())
    assert "view.extra" in to_html(result)
    path = save(failure, tmp_path).transcript
    assert [each.rule for each in replay(LocalLink(showing(extra)), path).failures] == ["2.13"]
    assert replay(LocalLink(showing(lambda *_: None)), path).passed
    assert replay(LocalLink(App(HISTORIC, can=())), path).exit_status == 2


@pytest.mark.search
@pytest.mark.parametrize("extra", [is_ahead, deadline_by_the_hand, noisy_hint, hand_that_is_all_in])
def test_a_leak_that_seldom_shows_is_found(extra):
    result = check(showing(extra), seed=1, requests=16_000, search="directed")
    assert [failure.rule for failure in result.failures] == ["2.13"]


def scrambled_hands(engine, seat):
    cards = "".join(hidden(engine, seat)).encode()
    key = secrets.token_bytes(len(cards))
    return {"key": key.hex(), "cards": bytes(a ^ b for a, b in zip(cards, key, strict=True)).hex()}


@pytest.mark.search
@pytest.mark.parametrize(
    "extra",
    [
        lambda *_: LOTS.choice(["strong", "weak"]),
        lambda *_: LOTS.randrange(100),
        lambda *_: secrets.token_hex(100),
        lambda engine, seat: LOTS.choice(hidden(engine, seat) or [None]),
        lambda engine, seat: [uuid.uuid4().hex for _ in hidden(engine, seat)],
        lambda engine, seat: {secrets.token_hex(4): "face down" for _ in hidden(engine, seat)},
        lambda engine, _: hashlib.sha256(str(engine.seed).encode()).hexdigest(),
        lambda *_: {"seed": LOTS.getrandbits(31)},
        scrambled_hands,
    ],
)
def test_what_cannot_be_compared_is_named_and_earns_no_pass(extra):
    result = checked(showing(extra))
    rule = result.rules["2.13"]
    assert result.passed and rule.status == "not-reached" and "`view.extra" in rule.reason


def untidy(engine, seat):
    game, now = engine.game, datetime.now(UTC)
    hands = [hand if other == seat else len(hand) for other, hand in enumerate(game.hands)]
    claims = json.dumps({"sub": engine.ids[seat], "exp": int(time.time()) + 3600}).encode()
    return {
        "you": engine.ids[seat],
        "players": by_id(engine, [{"hand": h, "pingMs": LOTS.randrange(9)} for h in hands]),
        "order": engine.ids,
        "cards": [{"id": secrets.token_urlsafe(8), "face": card} for card in game.hands[seat]],
        "frame": json.dumps({"n": next(COUNTER), "at": now.isoformat(), "hands": hands}),
        "log": f"[{now:%H:%M:%S}] message {next(COUNTER)} to {engine.ids[seat]} took 3 ms",
        "token": f"{base64.urlsafe_b64encode(claims).decode()}.{secrets.token_urlsafe(32)}",
    }


@pytest.mark.parametrize("humans", [range(10), (0,)])
def test_times_and_ids_without_a_leak_pass(humans):
    result = checked(showing(untidy, humans=humans))
    assert result.passed and result.rules["2.13"].status == "pass", result.rules["2.13"]


def test_a_seed_that_the_shuffle_does_not_use_is_no_leak():
    result = checked(showing(seed_of_the_shuffle, seeded=False))
    assert result.passed and result.rules["2.13"].status == "pass"


def test_all_that_is_public_may_be_shown():
    class Tells(App):
        def go_to(self, game):
            self.log = [*self.log, repr(game.events)] if game.round.turned else []
            self.dealt = self.dealt if len(self.log) > 1 else game.hands
            for event in game.events:
                self.log += [self.dealt[seat] for seat in getattr(event, "seats", ())]
            return super().go_to(game)

        def view(self, request):
            over = self.dealt if self.game.turn is None else ()
            return Viewed([super().view(request).view, self.log, repr(self.game.stage), over])

    result = check(Tells(HISTORIC, humans=range(10), noisy=True), seed=1, requests=2500)
    assert result.passed and result.rules["2.13"].status == "pass"


@pytest.mark.parametrize(
    ("rules", "phase", "status"),
    [
        ("boxed", "play", "pass"),
        ("boxed-to-the-letter", "play", "pass"),
        ("boxed", "bet", "fail"),
        ("modern", "play", "fail"),
    ],
)
def test_only_the_boxed_game_may_show_every_best_set_after_the_betting(rules, phase, status):
    class ShowsSets(App):
        def deal(self, request):
            reply = super().deal(request)
            self.dealt = getattr(reply, "hands", None) or self.dealt
            return reply

        def view(self, request):
            order = ranks_in_order(self.game.table.rules)
            sets = [
                sorted(card for card in hand if card[0] == best_set(hand, order)[1])
                for hand in (self.dealt if self.game.phase == phase else ())
            ]
            return Viewed([super().view(request).view, sets])

    engine = ShowsSets(read_rule_set(rules), humans=range(10))
    assert checked(engine).rules["2.13"].status == status


@pytest.mark.parametrize(
    ("can", "status", "reason"),
    [
        (("deal", "dealer"), "not-applicable", "`view`"),
        (("view", "deal"), "not-reached", "`dealer`"),
    ],
)
def test_privacy_is_asked_only_of_an_engine_with_views(can, status, reason):
    rule = check(App(HISTORIC, humans=range(10), can=can), seed=1, requests=300).rules["2.13"]
    assert rule.status == status and reason in rule.reason
