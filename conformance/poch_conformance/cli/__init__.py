"""Argument handling for the `poch` command."""
