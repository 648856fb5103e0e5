"""A baseline excuses exactly what it recorded."""

import math
import shutil
from pathlib import Path
from random import Random

import pytest

from poch_conformance import InputError
from poch_conformance.checking.pins import games_in, repeat
from poch_conformance.ci.baseline import read_baseline
from poch_conformance.ci.replays import saved_games
from poch_conformance.generate.game_script import Action, GameScript
from poch_conformance.live.playback import Playback
from poch_conformance.live.session import Session
from poch_conformance.misreadings.engine import ReferenceAdapter
from poch_conformance.misreadings.misreading import known_misreadings, logic_with
from poch_conformance.misreadings.played_rules import with_house_rules
from poch_conformance.properties.own_laws import load_laws
from poch_conformance.protocol.adapter import LocalLink
from poch_conformance.protocol.messages import DealRequest, NewRequest, Viewed
from poch_conformance.readings import pay, reading, within_means
from poch_conformance.referee.setups import reseated
from poch_ref import RuleSet
from support.runs import MODERN, TIE_FAULT, checked, engine

FILE = "known.toml"
BOXED = RuleSet.of("boxed")


def takes_the_board(most_cards=52, unless_players=0):
    """An engine with a fault that is in no catalogue, and perhaps a second in the same payment."""

    @reading("6.26", replaces="runs.going_out_payments")
    def fault(ref, game, seat):
        """The seat that goes out takes all the pools."""
        usual = [e for e in ref(game, seat) if isinstance(e.source, int)]
        usual = [pay(e.source, seat, min(e.chips, most_cards)) for e in usual]
        pools = game.pools if game.table.players != unless_players else ["centre"]
        return within_means(game, usual + [pay(pool, seat, 10**12) for pool in pools])

    return lambda: LocalLink(ReferenceAdapter([MODERN], logic_with([fault])))


def playing(*names, claims=(MODERN,)):
    logic = logic_with([known_misreadings()[name] for name in names])
    return lambda: LocalLink(ReferenceAdapter(claims, logic))


def written(connect, **settings):
    result = checked(connect, baseline=FILE, rewrite=True, **settings)
    assert result.passed and result.known
    return result


def new_rules(result):
    return [fault.rule for fault in result.new_faults]


def as_format_2():
    lines = Path(FILE).read_text().replace("format = 3", "format = 2").splitlines()
    Path(FILE).write_text("\n".join(e for e in lines if not e.startswith(("pinned", "plays"))))


@pytest.fixture(scope="module")
def pinned_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pinned")
    assert checked(
        takes_the_board(), baseline=str(folder / FILE), rewrite=True, requests=2500
    ).passed
    return folder


@pytest.fixture
def pinned(pinned_folder):
    shutil.copytree(pinned_folder, ".", dirs_exist_ok=True)
    (entry,) = read_baseline(FILE)
    assert entry.pinned and not entry.plays
    return entry


def test_an_unexplained_fault_passes_and_says_what_it_leaves_unchecked(pinned):
    result = checked(takes_the_board(), baseline=FILE, seed=2)
    assert result.passed and {"6.26", "6.27"} <= {*result.known[0].unchecked}
    assert all(result.rules[rule].status != "pass" for rule in result.known[0].unchecked)
    assert any("6.26" in note and "poch init reading" in note for note in result.notes)
    assert saved_games(["known-games"]) == [pinned.game]


def test_a_changed_wrong_reply_fails_until_it_is_recorded(pinned):
    worse = takes_the_board(most_cards=5)
    result = checked(worse, baseline=FILE, seed=2)
    assert (result.exit_status, new_rules(result)) == (1, ["6.26"])
    assert "this reply was another wrong one" in result.new_faults[0].message
    Path(FILE).write_text(Path(FILE).read_text().replace(pinned.reason, "Our way."))
    assert [each.reason for each in written(worse).known] == ["Our way."]
    assert checked(worse, baseline=FILE, seed=2).passed


def test_a_fault_that_is_mended_in_part_fails_until_that_is_recorded(pinned):
    result = checked(takes_the_board(unless_players=5), baseline=FILE, seed=2)
    assert (result.exit_status, new_rules(result)) == (1, [])
    assert "partly fixed" in result.objections[pinned.rule]


def test_a_damaged_file_of_pinned_games_is_an_error(pinned):
    Path(pinned.pinned).write_bytes(Path(pinned.pinned).read_bytes()[:2000])
    with pytest.raises(InputError, match="damaged"):
        checked(takes_the_board(), baseline=FILE)


def test_an_entry_of_format_2_excuses_its_fault_but_no_other_wrong_answer(pinned):
    as_format_2()
    assert checked(takes_the_board(), baseline=FILE, seed=2).passed
    assert new_rules(checked(takes_the_board(most_cards=1), baseline=FILE, seed=2))
    (entry,) = written(takes_the_board()).known
    assert entry.pinned and entry.game == pinned.game


@pytest.mark.parametrize(
    ("known", "new"),
    [
        ("pools-vanish-at-the-end", "marriage-pool-is-not-emptied"),
        ("cards-are-paid-into-the-pool", "one-chip-from-each-seat"),
    ],
)
@pytest.mark.parametrize("is_old", [False, True])
def test_an_explained_fault_hides_no_other_under_its_rule(known, new, is_old):
    settings = {"baseline": FILE, "requests": 3000}
    assert written(playing(known, claims=[BOXED]), requests=3000).known[0].plays == (known,)
    if is_old:
        as_format_2()
    assert checked(playing(known, claims=[BOXED]), seed=2, **settings).passed
    assert new_rules(checked(playing(known, new, claims=[BOXED]), **settings))


def test_an_entry_excuses_nothing_under_another_rule_set():
    fault = "marriage-in-any-suit"
    written(playing(fault))
    for claims in ([BOXED], [MODERN, BOXED]):
        result = checked(playing(fault, claims=claims), baseline=FILE)
        assert [(each.rule, each.rule_set) for each in result.new_faults] == [("3.3", BOXED)]
    as_format_2()  # such an entry stood for all the rule sets of its run
    assert checked(playing(fault, claims=[MODERN, BOXED]), baseline=FILE).passed
    assert not checked(playing(fault, claims=[BOXED]), baseline=FILE).passed
    assert len(written(playing(fault, claims=[MODERN, BOXED])).known) == 2
    assert checked(playing(fault, claims=[BOXED]), baseline=FILE, rewrite=True).passed
    assert len(read_baseline(FILE)) == 2


def test_an_entry_whose_fault_is_declared_is_stale():
    written(engine(TIE_FAULT))
    declared = {"baseline": FILE, "rules": (with_house_rules(MODERN, [TIE_FAULT]),)}
    result = checked(playing(), **declared)
    assert (result.exit_status, result.known[0].status, result.failures) == (1, "stale", ())
    assert checked(playing(), rewrite=True, **declared).passed and read_baseline(FILE) == []


LAW = """from poch_conformance.properties import law
@law("limits")
def limits(before, request, after):
    assert after.pools.get("poch", 0) < 40, "the poch pool is too big"
"""


def test_an_entry_for_a_law_is_for_one_assertion():
    def run(text, **settings):
        Path("laws.py").write_text(text)
        return checked(playing(), baseline=FILE, properties=load_laws("laws.py"), **settings)

    assert run(LAW, rewrite=True).known[0].assertion == "after.pools.get('poch', 0) < 40"
    assert run("\n\n" + LAW.replace("too big", "large")).passed
    (new,) = run(LAW + '    assert getattr(request, "move", "") != "play Qs"').new_faults
    assert "play Qs" in new.message


def leaking(*keys):
    class Leaky(ReferenceAdapter):
        def view(self, request):
            hands = self.game.hands
            leaks = {"aces": [sum(c[0] == "A" for c in hand) for hand in hands], "all": hands}
            leaks["copy"] = hands
            return Viewed({"table": super().view(request).view | {key: leaks[key] for key in keys}})

    return lambda: LocalLink(Leaky([BOXED]))


@pytest.mark.parametrize(("known", "new"), [("aces", "all"), ("all", "aces")])
def test_an_entry_for_a_leak_is_for_one_path(known, new):
    settings = {"baseline": FILE, "requests": 4000, "seed": 2}
    assert [each.path for each in written(leaking(known), requests=4000).known] == [
        f"view.table.{known}"
    ]
    assert checked(leaking(known), **settings).passed
    (fault,) = checked(leaking(known, new), **settings).new_faults
    assert f"view.table.{new}" in fault.message


def test_two_leaks_that_one_game_shows_get_an_entry_each():
    both = leaking("all", "copy")
    paths = [each.path for each in written(both, requests=4000).known]
    assert sorted(paths) == ["view.table.all", "view.table.copy"]
    assert checked(both, baseline=FILE, requests=4000, seed=2).passed


def test_a_pinned_game_with_another_wrong_dealer_has_changed():
    def skipping(seats):
        class Skips(ReferenceAdapter):
            def deal(self, request):
                if self.game.phase == "deal" and self.game.round.number == 2:
                    round = self.game.round
                    self.game = reseated(self.game, round.seats[seats - 1], round.seats)
                return super().deal(request)

        return LocalLink(Skips([MODERN]))

    link = skipping(1)
    session = Session(link, MODERN, math.inf, Random(0))
    session.watch = (exchanges := []).append
    new, deal = NewRequest(4, stacks=(90,) * 4), Action("deal", DealRequest())
    Playback(session, improvise=True).play(GameScript(new, (deal, deal)))
    (game,) = games_in(exchanges, MODERN)
    assert game.wrong and repeat(link, [game], MODERN, MODERN).same
    other = repeat(skipping(2), [game], MODERN, MODERN)
    assert len(other.changed) == 1 and not other.unplayed
