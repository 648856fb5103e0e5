"""Reads the spec: its rules, examples and register."""
