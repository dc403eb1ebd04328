"""The inputs of one call."""

from typing import Any

import numpy as np

from baselings.grading.failure import show


class Case:
    """Arguments by name, in the order of the signature. Lists become tensors for the answer.

    A grader reads them back as float64 arrays: `case.returns`. With no `dtype`, the call is made in
    whichever one the answer works in, so that a dtype slip costs only the checks that are about it.
    """

    def __init__(self, *, dtype: str | None = None, about: str = "", **inputs: Any) -> None:
        self.dtype, self.about = dtype, about
        self.inputs = {name: _array(value) if isinstance(value, list) else value for name, value in inputs.items()}
        self.arrays = [value for value in self.inputs.values() if isinstance(value, np.ndarray)]
        self.size = max((array.size for array in self.arrays), default=0)

    def __getattr__(self, name: str) -> Any:
        try:
            return self.__dict__["inputs"][name]
        except KeyError:
            raise AttributeError(name) from None

    def but(self, **changes: Any) -> "Case":
        return Case(**{"dtype": self.dtype, "about": self.about, **self.inputs, **changes})

    def cast(self, dtype: str) -> dict[str, Any]:
        return {
            name: value.astype(dtype) if isinstance(value, np.ndarray) and value.dtype.kind == "f" else value
            for name, value in self.inputs.items()
        }

    def __repr__(self) -> str:
        inputs = self.about or ", ".join(f"{name}={show(value)}" for name, value in self.inputs.items())
        return inputs + (f", in {self.dtype}" if self.dtype else "")


def _array(values: list[Any]) -> np.ndarray:
    array = np.array(values)
    return array if array.dtype == bool else array.astype(float)
