"""How a check says what went wrong."""

import numpy as np
from numpy.typing import ArrayLike

_SHOWN = 8


class Failure(AssertionError):
    """A headline, labelled details such as `expected=` and `got=`, and the mistake's id if it is certain."""

    def __init__(self, headline: str, mistake: str | None = None, **details: str) -> None:
        lines = [f"{label.replace('_', ' ')}: {text}" for label, text in details.items() if text]
        super().__init__("\n".join(" ".join(line.split()) for line in [headline, *lines]))
        self.mistake = mistake


class Raised(Failure):
    """The student's code raised an exception, or was stopped."""


def show(numbers: ArrayLike, start: int = 0) -> str:
    """A few numbers for a person to read, from entry `start` on if there are many."""
    array = np.asarray(numbers)
    if array.ndim == 0:
        item = array.item()
        return str(item) if isinstance(item, bool | str) else f"{item + 0:.6g}"
    if array.ndim > 1 and array.size > 2 * _SHOWN:
        return f"numbers of shape {array.shape}"
    start = max(0, min(start, len(array) - _SHOWN))
    items = ["..."] * (start > 0) + [show(item) for item in array[start : start + _SHOWN]]
    items += ["..."] * (start + _SHOWN < len(array))
    return f"[{', '.join(items)}]" + (f" ({len(array)} entries)" if len(array) > _SHOWN else "")
