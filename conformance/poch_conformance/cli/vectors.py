"""`poch vectors`."""

import argparse
from pathlib import Path

from poch_conformance.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    about = "a rule set's name or file; may be repeated (default: the three bases)"
    parser.add_argument("--rules", metavar="R", action="append", help=about)
    about = "the folder; it gets NAME.json for each R"
    parser.add_argument("--out", metavar="DIR", required=True, help=about)
    about = "use only these table sizes (default: all that the rule set allows)"
    parser.add_argument("--players", metavar="N", type=int, nargs="+", default=[], help=about)


def run(args: argparse.Namespace) -> int:
    from poch_conformance.cli.outputs import require_spare_files
    from poch_conformance.files import place, require_writable, write_atomically
    from poch_conformance.protocol.rulesets import describe, is_name, read_rule_set
    from poch_conformance.vectors.choose import make_vectors
    from poch_ref import RuleSet
    from poch_ref.options import BASES

    wanted: dict[Path, RuleSet] = {}
    for name in args.rules or BASES:
        rules = read_rule_set(name)
        stem = name.strip().lower() if is_name(name) else Path(name).stem
        path = Path(args.out, f"{rules.base if name == '-' else stem}.json")
        if wanted.setdefault(path, rules) != rules:
            raise InputError(f"Two rule sets would both be written to {place(path)}.")
    require_spare_files({f"The vectors of {path.stem}": path for path in wanted}, args)
    try:
        Path(args.out).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{place(args.out)}: cannot make this folder: {error.strerror}.") from None
    for path in wanted:
        require_writable(path)
    for path, rules in wanted.items():
        text = make_vectors(rules, args.players)
        write_atomically(path, text)
        print(f"Wrote {place(path)}: {describe(rules)}, {len(text) // 1000} kB.", flush=True)
    return 0
