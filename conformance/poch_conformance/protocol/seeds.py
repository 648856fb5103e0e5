"""What decides the requests of a seed, besides the flags and the engine's replies."""

import platform


def seed_versions() -> dict[str, str]:
    """By name. Neither promises that its random draws stay the same from release to release."""
    from importlib.metadata import version  # slow to import

    return {"Hypothesis": version("hypothesis"), "Python": platform.python_version()}
