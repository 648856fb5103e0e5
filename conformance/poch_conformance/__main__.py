"""`python -m poch_conformance` is the `poch` command."""

from poch_conformance.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
