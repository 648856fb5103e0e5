"""A conformance suite for engines of the card game Poch."""
