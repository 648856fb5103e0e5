"""Judges exchanges and names the broken rule. It never talks to an engine."""
