"""--readings, and the settings key of that name."""

import argparse


def load_readings(args: argparse.Namespace) -> None:
    from poch_conformance.ci.settings import code_files
    from poch_conformance.readings.loading import use_readings

    use_readings(code_files("readings", args.readings, getattr(args, "config", None)))
