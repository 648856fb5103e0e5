"""Finds which rule set an engine plays, and the games in which two engines part."""
