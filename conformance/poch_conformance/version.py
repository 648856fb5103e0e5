"""The versions that reports name."""

SUITE_VERSION = "1.3.1"
SPEC_VERSION = "1.2"
PROTOCOL_VERSION = 1
