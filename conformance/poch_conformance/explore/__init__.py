"""Decides what to send to a live engine."""
