"""The direction of imports, and the public API, which every later release must keep."""

import ast
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import poch_conformance
import poch_conformance.properties
import poch_conformance.strategies
import poch_ref

SUITE = Path(poch_conformance.__file__).parent
LAYERS = [  # a module imports only from its own package and from the layers before it
    {"errors", "version", "text"},
    {"files", "spool", "workers"},
    {"protocol", "user_code"},
    {"properties", "misreadings"},
    {"spec"},
    {"referee", "readings"},
    {"records", "decisions"},
    {"generate"},
    {"options"},
    {"diagnosis", "live"},
    {"report", "strategies", "starter"},
    {"auditing"},
    {"hypothesis_tests", "identify", "privacy"},
    {"checking", "vectors", "play"},
    {"ci", "diff"},
    {"cli", "pytest_plugin"},
    {"__init__", "__main__"},
]
# A rule set on the wire may name house rules, so these look them up in a later layer.
HOUSE_RULE_LOOKUPS = {
    ("rulesets.py", "misreadings"),
    ("valid_deals.py", "misreadings"),
    ("house_rules.py", "spec"),
}


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def layer_of(package):
    return next(number for number, layer in enumerate(LAYERS) if package in layer)


def test_imports_point_one_way():
    backwards = []
    for path in SUITE.rglob("*.py"):
        package = path.relative_to(SUITE).parts[0].removesuffix(".py")
        is_front = path == SUITE / "properties/__init__.py"  # public names, imported when called
        for name in () if is_front else imports_of(path):
            top, _, rest = name.partition(".")
            used = rest.partition(".")[0]
            if (
                top == "poch_conformance"
                and (path.name, used) not in HOUSE_RULE_LOOKUPS
                and used != package
                and layer_of(used) >= layer_of(package)
            ):
                backwards.append(f"{path.relative_to(SUITE)} imports {name}")
    assert backwards == []


def test_the_reference_needs_only_attrs_and_has_no_io_or_randomness():
    folder = Path(poch_ref.__file__).parent
    used = {name.partition(".")[0] for path in folder.glob("*.py") for name in imports_of(path)}
    assert used == {"attrs", "collections", "itertools", "poch_ref", "typing"}


def test_help_imports_nothing_heavy():
    code = (
        "import sys; from poch_conformance.cli.main import main\n"
        "try: main(['--help'])\n"
        "except SystemExit: print(sorted({'attr', 'msgspec', 'hypothesis'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith("[]\n")


@pytest.mark.parametrize(
    ("module", "released"),
    [
        (
            poch_ref,
            "Ante Bet Bets Call Game IllegalMove InvalidSetup Move NameSuit Pass Play RuleSet"
            " compare_hands deal legal_moves make_move new_game",
        ),
        (
            poch_conformance,
            "Adapter DealRequest Dealt Failure Hello InputError MadeMove MoveRequest NewRequest"
            " RankRequest Ranked RankingAdapter Refused Result RuleResult State Unsupported"
            " ViewRequest Viewed ViewingAdapter audit check serve",
        ),
        (
            poch_conformance.strategies,
            "as_deck as_request deals games hand_pairs histories moves rule_sets",
        ),
        (poch_conformance.properties, "hand_order_test law state_machine"),
    ],
)
def test_the_public_api_is_the_released_one(module, released):
    assert module.__all__ == released.split()
    assert all(getattr(module, name) for name in module.__all__)


def test_no_two_classes_share_a_name():
    root = Path(poch_ref.__file__).parents[1]
    files = [
        p for folder in (SUITE, root / "poch_ref", root / "tools") for p in folder.rglob("*.py")
    ]
    nodes = [node for path in files for node in ast.walk(ast.parse(path.read_text()))]
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert len(names) > 100 and [name for name, count in names.items() if count > 1] == []
