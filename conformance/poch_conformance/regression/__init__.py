"""Guarding a port on every commit: settings, baselines, saved games and vectors."""
