"""Autograded exercises on baselines and variance reduction in policy gradients."""

from typing import Any

__all__ = ["check"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, because it needs torch and the command line mostly does not.
    if name == "check":
        from baselings.live import check

        return check
    raise AttributeError(name)
