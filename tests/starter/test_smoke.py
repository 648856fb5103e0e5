import pytest
from msgspec.structs import replace

from poch_conformance.cli import smoke as smoke_command
from poch_conformance.protocol.adapter import LocalLink
from poch_conformance.protocol.messages import ABILITIES, Ranked, Refused, State, Unsupported
from poch_conformance.starter.smoke import smoke
from poch_ref import RuleSet
from poch_ref.options import BASES
from support.broken_adapter import command
from support.commands import run_module
from support.engines import BARE, Engine

RULE_SETS = [
    *BASES.values(),
    RuleSet.of("historic", ante="chosen", board="historic", pack="smallest-german"),
    RuleSet.of("historic", board="gleich", play_out="stops-in-turn", debt=True),
    RuleSet.of("modern", pack="french-52", walkover=True, broke="sits-out", max_stake=1),
    RuleSet.of("modern", rounds=1, leftover="house-each-round"),
]
HABITS = [{}, BARE, BARE | {"can": ["deal", "rank"], "terse": True}, {"forced": "sometimes"}]


def run(engine, rules=None):
    lines = []
    return smoke(LocalLink(engine), rules, lines.append), "\n".join(lines)


@pytest.mark.parametrize("rules", RULE_SETS, ids=range(len(RULE_SETS)))
@pytest.mark.parametrize("habits", HABITS, ids=range(len(HABITS)))
def test_a_correct_engine_passes_at_any_table(rules, habits):
    for players in (3, 4, 6):
        status, said = run(Engine(rules, players=[players], **habits))
        assert status == 0, said
        assert "ok    round" in said


@pytest.mark.parametrize(
    ("habits", "advice"),
    [
        (BARE, 'Ability to add next: "deal"'),
        ({"can": ["deal", "rank"]}, 'Ability to add next: "dealer"'),
        ({"legal": False}, "To add next: `legal`"),
        ({}, "are answered in order\n\nThe wiring works."),
    ],
)
def test_it_says_what_to_add_next(habits, advice):
    said = run(Engine(BASES["boxed"], **habits))[1]
    assert advice in said
    assert "skip" not in said
    assert ("add next" in said) == bool(habits)


def ignoring(**fields):
    return lambda method, request: method(replace(request, **fields))


def editing(kind, edit):
    def call(method, request):
        reply = method(request)
        return edit(reply) if isinstance(reply, kind) else reply

    return call


def losing_stakes(state):
    return replace(state, pools=state.pools | {"centre": 0})


@pytest.mark.parametrize(
    ("op", "fault", "step", "rule"),
    [
        ("new", editing(State, lambda state: replace(state, phase="over")), "new", "9.7"),
        ("new", editing(State, lambda state: replace(state, pools={"ace": 1})), "deal", "8.1"),
        ("deal", lambda *_: Unsupported("later"), "deal", "9.6"),
        ("move", lambda *_: Unsupported("later"), "round", "9.6"),
        ("move", lambda *_: 1 / 0, "refusal", "9.5"),
        ("move", editing(Refused, lambda reply: reply.state), "refusal", "5.3"),
        ("move", editing(Refused, lambda r: Refused("", losing_stakes(r.state))), "refusal", "8.3"),
        ("move", editing(State, losing_stakes), "round", "8.1"),
        ("move", ignoring(move="bet 0"), "round", "8.4"),
        ("deal", ignoring(hands=None, turned=None), "can deal", "9.8"),
        ("new", ignoring(stacks=None), "can stacks", "9.7"),
        ("new", ignoring(pools=None), "can pools", "9.7"),
        ("rank", lambda *_: Ranked((1, 1)), "can rank", "8.8"),
    ],
)
def test_it_stops_at_the_first_thing_to_fix(op, fault, step, rule):
    engine = Engine(BASES["boxed"])
    method = getattr(engine, op)
    setattr(engine, op, lambda request: fault(method, request))
    status, said = run(engine)
    assert status == 1
    assert f"FAIL  {step}\n\nFix this first: " in said
    assert said.endswith(f"See `poch explain {rule}`.")


def test_a_dealer_that_is_ignored_is_found():
    engine = Engine(BASES["boxed"], can=[name for name in ABILITIES if name != "deal"])
    new = engine.new
    engine.new = lambda request: new(replace(request, dealer=1))
    assert "`new` named seat 2 as `dealer`, but seat 1 dealt" in run(engine)[1]


def test_the_rule_set_may_be_chosen_and_must_fit_a_table():
    assert "3 players, modern" in run(Engine(BASES["boxed"]), BASES["modern"])[1]
    status, said = run(Engine(BASES["boxed"], players=[9]))
    assert status == 2
    assert "No table size" in said


def test_the_command_shows_a_crash_with_its_log(capsys):
    assert run_module(smoke_command, command=command("dies", "deal")) == 1
    assert "out of cards" in capsys.readouterr().out
