"""The four kinds of check. A check's docstring is its title in reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import pytest

Stage = Literal["gate", "core", "edge"]


@dataclass(frozen=True)
class Rule:
    stage: Stage
    weight: float
    essential: bool = False  # checks of other exercises that use this answer wait for it
    mistake: str | None = None  # what a failure means, unless the failure itself says
    uses: Sequence[str] = ()


def gate(*, mistake: str | None = None) -> pytest.MarkDecorator:
    """Earns nothing, and must pass before anything else is tried."""
    return pytest.mark.check(rule=Rule("gate", 0, essential=True, mistake=mistake))


def core(weight: float = 1, *, uses: Sequence[str] = ()) -> pytest.MarkDecorator:
    """About ordinary input. Failing one caps the exercise at half."""
    return pytest.mark.check(rule=Rule("core", weight, uses=uses))


def essential(weight: float = 1) -> pytest.MarkDecorator:
    """A core check whose failure means a wrong estimator, which is not worth training with."""
    return pytest.mark.check(rule=Rule("core", weight, essential=True))


def edge(weight: float = 1, *, mistake: str | None = None) -> pytest.MarkDecorator:
    """Tried once every core check passes, so a failure here can be put down to `mistake`."""
    return pytest.mark.check(rule=Rule("edge", weight, mistake=mistake))
