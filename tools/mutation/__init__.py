"""The parts of tools/measure_mutation.py."""
