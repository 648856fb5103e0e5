from modern_adapter import ModernAdapter

from poch_conformance.pytest_plugin import conformance_tests

test_poch = conformance_tests(ModernAdapter)
