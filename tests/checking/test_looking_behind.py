"""The whole verdict in one run: what lies behind a difference, and what is hard to reach."""

import io
import json

import attrs
import pytest
from msgspec.structs import replace

from poch_conformance import check
from poch_conformance.checking.replay import replay
from poch_conformance.checking.saved import save
from poch_conformance.diagnosis.differences import Difference
from poch_conformance.identify.findings import identify_engine
from poch_conformance.identify.output import rule_set_file
from poch_conformance.misreadings.misreading import Misreading, known_misreadings
from poch_conformance.options.combinations import table_sizes
from poch_conformance.protocol.adapter import LocalLink
from poch_conformance.protocol.messages import ABILITIES, Refused
from poch_conformance.protocol.rulesets import read_rule_set
from poch_conformance.report.json_report import to_json
from poch_conformance.report.summary import closest_file
from poch_conformance.report.terminal import failure_text, print_result
from poch_conformance.vectors import choose
from poch_conformance.vectors.faults import misranks
from poch_ref import RuleSet, betting, ending, pots, ranking, runs
from poch_ref.options import BASES
from support.engines import BARE, Engine
from support.faults import Faulty, Strict
from support.mixtures import try_mixture
from support.trials import try_fault

pytestmark = pytest.mark.search

MODERN, HISTORIC = BASES["modern"], BASES["historic"]
ALL_BUT_RANK = ("deal", "dealer", "stacks", "pools")
SIX = {
    "opening": "pass-checks",
    "walkover": True,
    "max_stake": 5,
    "rounds": 3,
    "stop_payment": 1,
    "turned_card": "dealer",
}


def misreadings(*names):
    return [known_misreadings()[name] for name in names]


def blamed(result):
    return [failure.rule for failure in result.failures]


def uncatalogued(function, replacement):
    return Misreading("new", "", "", MODERN, function, replacement)


@pytest.fixture(scope="module")
def six():
    return check(Engine(MODERN, plays=RuleSet.of("modern", **SIX)), seed=1, requests=12_000)


def test_six_options_are_found_in_one_run(six, tmp_path):
    (tmp_path / "closest.toml").write_text(closest_file(six.closest[0]))
    assert read_rule_set(tmp_path / "closest.toml") == RuleSet.of("modern", **SIX)
    assert {fault.option.split()[0] for each in six.failures for fault in each.faults} == {*SIX}
    assert all(six.rules[rule].status != "pass" for rule in ("5.5", "5.10", "5.15", "7.8"))
    assert all(failure.rule_set == MODERN for failure in six.failures)
    print_result(six, text := io.StringIO())
    assert "    walkover = true" in text.getvalue().partition("The closest rule set")[2]
    assert json.loads(to_json(six))["closest"][0]["rules"]["options"] == SIX


def test_each_of_their_games_fails_until_its_own_option_is_mended(six, tmp_path):
    for fault in (fault for each in six.failures for fault in each.faults):
        path, name = save(fault, tmp_path).transcript, fault.option.split()[0]
        others = {each: value for each, value in SIX.items() if each != name}
        for options, fails in ((SIX, True), (others, False), ({}, False)):
            link = LocalLink(Engine(MODERN, plays=RuleSet.of("modern", **options)))
            assert blamed(replay(link, path)) == [fault.rule] * fails, (name, options)


def test_options_that_show_in_one_reply_are_told_apart():
    options = {"pack": "french-36", "deal": "all-but-one", "board": "gleich", "sequence": "any-run"}
    plays = RuleSet.of("historic", **options)
    result = check(Faulty(HISTORIC, plays=plays), seed=1, requests=8000)
    assert result.closest[0].rules == plays


def test_without_abilities_a_walkover_behind_another_option_is_not_passed():
    plays = RuleSet.of("modern", opening="pass-checks", walkover=True)
    assert (
        check(Engine(MODERN, plays=plays, **BARE), seed=1, requests=4000).rules["5.15"].status
        != "pass"
    )


@pytest.mark.parametrize("seed", [1, 52])
def test_a_sample_of_mixed_engines(seed):
    outcome = try_mixture(seed, 12_000)
    assert outcome.differences and (outcome.unnamed, outcome.passed) == ([], [])


def test_a_misreading_that_an_unexplained_fault_cancels_in_one_reply_is_not_passed():
    outcome = try_mixture(80, 12_000, strangers=1)
    assert "early-pass-still-shows-its-hand" in outcome.differences and outcome.passed == []


def test_the_closest_rule_set_owns_up_to_an_option_that_looked_like_part_of_a_fault():
    outcome = try_mixture(65, None, strangers=1, again=4000)
    assert "ties = eldest" in outcome.differences and outcome.unforeseen == []


def test_a_wrong_sign_in_rank_is_one_fault_and_shows_again():
    trial = try_fault("rank-is-upside-down", 1, 3000)
    assert trial.blamed == trial.replayed == ["9.9"]


def test_an_ending_behind_a_double_ante_is_not_passed():
    def broke_below_three_antes(ref, game, seat):
        return game.stacks[seat] < 21

    faults = [
        *misreadings("ante-is-paid-twice"),
        uncatalogued(ending.is_broke, broke_below_three_antes),
    ]
    result = check(Faulty(HISTORIC, faults), seed=1, requests=8000)
    assert "2.1" in blamed(result) and {"7.3", "7.8"} & {*blamed(result)}
    assert result.rules["7.8"].status != "pass"


def test_a_pass_says_which_misreadings_could_not_have_shown():
    name = "seat-emptied-by-the-ante-is-all-in"
    outcome = check(Engine(HISTORIC, misreadings(name), **BARE), seed=1, requests=2500).rules[
        "5.21"
    ]
    assert name in outcome.reason
    assert blamed(check(Engine(HISTORIC, misreadings(name)), seed=1, requests=4000)) == ["5.21"]


def test_a_seat_that_the_engine_skips_tests_the_need_for_a_set():
    result = check(Engine(MODERN, **BARE, terse=True), seed=1, requests=4000)
    assert result.rules["5.18"].status == "pass"


def test_a_rule_that_a_fault_keeps_out_of_reach_names_it():
    class NeverCalls(Strict):
        def objects(self, move):
            return move == "call"

    result = check(NeverCalls(MODERN), seed=1, requests=3000)
    assert "5.9" in blamed(result) and "behind the failure of" in result.rules["5.29"].reason
    assert result.rules["6.26"].status == "pass"


class Capped(Strict):
    """Refuses a raise once 200 were made in one betting."""

    raises = 0

    def deal(self, request):
        self.raises = 0
        return super().deal(request)

    def objects(self, move):
        self.raises += move.startswith("bet")
        return move.startswith("bet") and self.raises > 200


def test_a_cap_on_the_raises_is_reached():
    assert blamed(check(Capped(MODERN), seed=1, requests=10_000)) == ["5.10"]


def test_a_cap_on_the_rounds_is_reached():
    result = check(Engine(MODERN, plays=RuleSet.of("modern", rounds=70)), seed=1, requests=15_000)
    (failure,) = result.failures  # so long a game is too rare for a proof
    assert failure.rule == "7.8" and "rounds = 70" in failure.fits[0]


def test_odd_chips_of_a_tie_in_a_high_layer_are_reached():
    def high_layers_backwards(ref, game, rule, seats, winners, chips):
        layer = sum(type(event).__name__ == "Contested" for event in game.events)
        return ref(game, rule, seats, winners[:: -1 if rule == "5.25" and layer else 1], chips)

    engine = Faulty(HISTORIC, [uncatalogued(pots.pay_out, high_layers_backwards)])
    assert blamed(check(engine, seed=1, requests=12_000)) in (["4.11"], ["5.25"])


class Riffles(Faulty):
    """Between rounds it gathers the hands, and swaps only half of the cards."""

    gathered = None

    def new(self, request):
        self.gathered = None
        return super().new(request)

    def deal(self, request):
        reply = super().deal(request)
        if hasattr(reply, "hands"):
            held = [card for hand in reply.hands for card in hand]
            self.gathered = [*held, *(card for card in self.game.pack if card not in held)]
        return reply

    def shuffled(self, pack):
        if (deck := self.gathered) is None:
            return super().shuffled(pack)
        for _ in range(len(deck) // 3):
            one, other = (self.random.randrange(len(deck)) for _ in range(2))
            deck[one], deck[other] = deck[other], deck[one]
        cut = self.random.randrange(len(deck))
        return deck[cut:] + deck[:cut]


def test_a_deal_that_depends_on_the_last_is_caught():
    (failure,) = check(Riffles(MODERN), seed=1, requests=25_000, search="directed").failures
    assert failure.rule == "2.12" and "hand" in failure.message


@pytest.mark.parametrize("seed", [1, 2])
def test_a_misreading_at_one_table_only_is_blamed_on_its_rule(seed):
    def dealer_first(ref, game):
        wrong = known_misreadings()["dealer-speaks-first"].replacement
        return wrong(ref, game) if game.table.players == 2 else ref(game)

    engine = Faulty(BASES["boxed"], [uncatalogued(betting.start_betting, dealer_first)])
    assert blamed(check(engine, seed=seed, requests=2000)) == ["5.1"]


def test_a_negative_stack_is_blamed_on_the_rule_against_it():
    def in_full_at_four(ref, game, rule, payer, payee, chips):
        paid = ref(game, rule, payer, payee, chips)
        return attrs.evolve(paid, chips=chips) if game.table.players == 4 else paid

    engine = Faulty(MODERN, [uncatalogued(runs.pay_up, in_full_at_four)])
    assert blamed(check(engine, seed=1, requests=6000)) == ["6.28"]


def test_a_pool_in_the_wrong_layer_is_blamed_on_its_rule():
    def pool_to_the_top(ref, game, still_in, stakes):
        layers = ref(game, still_in, stakes)
        if len(layers) < 2:
            return layers
        pool = game.pools[game.table.board.stake_pool] - sum(stakes)
        return [*layers[:-1], attrs.evolve(layers[-1], chips=layers[-1].chips + pool)]

    engine = Faulty(MODERN, [uncatalogued(pots.side_pots, pool_to_the_top)])
    assert blamed(check(engine, seed=1, requests=6000)) == ["5.27"]


def test_a_refused_bet_is_shrunk_to_the_threshold():
    class Timid(Strict):
        def objects(self, move):
            return move.startswith("bet ") and int(move[4:]) >= 173 and self.highest_stake() == 0

    (failure,) = check(Timid(MODERN), seed=1, requests=10_000).failures
    assert failure.game[-1].request.move == "bet 173"


def test_the_report_shows_the_refused_move_that_a_fault_needs():
    class Sulks(Strict):
        sulking = False

        def deal(self, request):
            self.sulking = False
            return super().deal(request)

        def objects(self, move):
            return self.sulking and move == "pass"

        def move(self, request):
            reply = super().move(request)
            self.sulking |= isinstance(reply, Refused)
            return reply

    (failure,) = check(Sulks(MODERN), seed=1, requests=4000).failures
    assert failure.rule == "8.3" and "(refused)" in failure_text(failure)


def test_the_report_shows_the_round_before():
    engine = Engine(MODERN, misreadings("first-trump-is-kept"))
    (failure,) = check(engine, seed=1, requests=4000).failures
    assert "round 1, dealt by seat" in failure_text(failure)


def test_a_wrong_list_is_told_as_the_next_seats_moves():
    engine = Engine(HISTORIC, misreadings("last-word-may-be-a-pass"))
    (failure,) = check(engine, seed=1, requests=1500).failures
    seat = failure.game[-1].reply.turn
    assert failure.expected.startswith(f"seat {seat} may then: call")


@pytest.mark.parametrize("instead_of", [None, "centre"])
def test_a_pool_that_the_protocol_lacks_is_one_finding(instead_of):
    class Pinke(Engine):
        def show(self, game):
            seen = super().show(game)
            pools = dict(seen.pools)
            return replace(seen, pools={"pinke": pools.pop(instead_of, 0)} | pools)

    result = check(Pinke(MODERN), seed=1, requests=2500)
    assert [len(each.faults) for each in result.failures] == [1] and blamed(result) == ["9.4"]
    assert sum(rule.status == "pass" for rule in result.rules.values()) > 65


def test_identify_keeps_the_base_where_no_value_fits_and_says_so():
    def lowest_seat_wins(ref, game, seats):
        ranked = {seat: ranking.best_set(game.hands[seat], "789TJQKA") for seat in seats}
        order = {seat: (size, "789TJQKA".index(rank)) for seat, (size, rank) in ranked.items()}
        return (max(sorted(seats), key=order.get),)

    engine = Faulty(MODERN, [uncatalogued(ranking.best_seats, lowest_seat_wins)], can=ALL_BUT_RANK)
    for seed in (1, 2):
        found = identify_engine(LocalLink(engine), seed, 4000)
        assert found.rules.tie_break == "trump" and "# tie_break" in rule_set_file(found)


def test_vectors_hold_hands_that_only_the_fourth_side_card_parts():
    wrong = Difference("only-three-side-cards")
    pairs = choose._comparisons(HISTORIC, table_sizes(HISTORIC), [wrong])
    assert any(misranks(wrong.applied_to(HISTORIC), HISTORIC, pair) for pair in pairs)


@pytest.mark.parametrize("can", [ABILITIES, ()])
def test_a_default_search_goes_on_when_the_catalogue_is_ruled_out(can, monkeypatch):
    monkeypatch.setattr("poch_conformance.checking.check.DEFAULT_REQUESTS", 4000)
    result = check(Faulty(MODERN, can=can), seed=1)
    assert result.passed and result.requests > 3600
