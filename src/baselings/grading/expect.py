"""Comparisons that fail with a message for the student."""

import numpy as np
from numpy.typing import ArrayLike

from baselings.grading.answer import Outcome
from baselings.grading.failure import show

_FLOAT32_EPS = 1.2e-7


def tolerance(scale: float, terms: int) -> float:
    """What float32 rounding can add up to over `terms` operands of size `scale`, in any order.

    It holds for float64 calls too, since common right answers pass through float32 on the way:
    `gamma * (1 - done.float())` does.
    """
    return _FLOAT32_EPS * ((64 + 2 * terms) * scale + 1)


def agree(got: np.ndarray, want: np.ndarray, within: float) -> bool:
    """Equal entry by entry. A stray axis of length one is left to the check that is about shapes."""
    return got.size == want.size and bool((np.abs(got.ravel() - want.ravel()) <= within).all())


def difference(label: str, got: np.ndarray, want: np.ndarray, within: float) -> tuple[str, dict[str, str]]:
    """A headline and details for two arrays that do not agree."""
    if got.size != want.size:
        return f"The {label} has shape {got.shape}, not {want.shape}.", {"expected": show(want), "got": show(got)}
    got = got.reshape(want.shape)
    first = int(np.argmin(np.abs(got - want).ravel() <= within))
    where = f", first at entry {first}" if want.ndim == 1 and want.size > 8 else ""
    problem = "is wrong" if np.isfinite(got).all() else "is not finite"
    return f"The {label} {problem}{where}.", {"expected": show(want, first), "got": show(got, first)}


def result(outcome: Outcome, *accepted: ArrayLike, scale: float) -> None:
    """The result is one of `accepted`. `scale` is the size of the operands, not of the result."""
    _close(outcome, "result", outcome.numbers(), accepted, scale)


def gradient(outcome: Outcome, name: str, want: ArrayLike, *, scale: float) -> None:
    _close(outcome, f"gradient for {name}", outcome.gradient(name), (want,), scale)


def gradient_reaches(outcome: Outcome) -> None:
    for name in outcome.exercise.gradient_to:
        if name not in outcome.gradients:
            raise outcome.failure(f"backward() on the result sends no gradient to {name}.", "graph-cut")


def no_leak(outcome: Outcome) -> None:
    """A loss sends nothing to the critic's outputs, and a target carries no gradient at all."""
    is_loss = bool(outcome.exercise.gradient_to)
    for name in outcome.exercise.no_gradient_to:
        if (leak := outcome.gradient(name)).any():
            mistake = "critic-not-detached" if is_loss else "target-not-detached"
            raise outcome.failure(f"Gradient flows back into {name}.", mistake, expected="none", got=show(leak))
    if outcome.exercise.no_gradient_to and not is_loss and outcome.carries_gradient:
        raise outcome.failure("The result is still part of the autograd graph.", "target-not-detached")


def inputs_untouched(outcome: Outcome) -> None:
    if outcome.ran_backward:
        raise outcome.failure("backward() had already run when the function returned.", "backward-inside")
    if outcome.left_autograd_off:
        raise outcome.failure("Autograd was on before the call, and off after it.", "autograd-left-off")
    if outcome.edited:
        raise outcome.failure(f"The call changed the caller's {' and '.join(outcome.edited)}.", "input-edited")


def right_form(outcome: Outcome) -> None:
    """A tensor of the inputs' dtype: 0-d for a loss, and otherwise shaped like the first input."""
    shape = () if outcome.exercise.gradient_to else outcome.case.arrays[0].shape
    if outcome.kind != "tensor":
        raise outcome.failure("The result is not a tensor.", "not-a-tensor", expected="a tensor", got=outcome.kind)
    if (got := outcome.numbers().shape) != shape:
        raise outcome.failure("The result has the wrong shape.", "wrong-shape", expected=str(shape), got=str(got))
    if outcome.dtype != outcome.given_dtype:
        details = {"expected": outcome.given_dtype, "got": outcome.dtype}
        raise outcome.failure("The result has another dtype than the inputs.", "dtype-not-kept", **details)


def whole_contract(outcome: Outcome) -> None:
    """Everything that is asked of every function, apart from its numbers."""
    gradient_reaches(outcome)
    no_leak(outcome)
    inputs_untouched(outcome)
    right_form(outcome)


def _close(outcome: Outcome, label: str, got: np.ndarray, accepted: tuple[ArrayLike, ...], scale: float) -> None:
    within = tolerance(scale, outcome.case.size)
    if not any(agree(got, np.asarray(want), within) for want in accepted):
        headline, details = difference(label, got, np.asarray(accepted[0]), within)
        raise outcome.failure(headline, None, **details)
