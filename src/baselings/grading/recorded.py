"""Stored numbers: what the solution, and each catalogued mistake, gives on the public cases.

They let a handout check an answer and name its mistake with no formula on board.
"""

import hashlib
import json
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from baselings.course import GRADERS
from baselings.grading import expect
from baselings.grading.answer import Answer
from baselings.grading.case import Case
from baselings.grading.failure import Failure

RECORDED = GRADERS / "public" / "recorded.json"
Seen = dict[str, np.ndarray]  # the numbers of one call, by what a student would call them
Observer = Callable[[Answer, Case], Seen]


def result_and_gradient(answer: Answer, case: Case) -> Seen:
    outcome = answer(case)
    gradients = {f"gradient for {name}": outcome.gradient(name) for name in answer.exercise.gradient_to}
    return {"result": outcome.numbers(), **gradients}


class Recorded:
    def __init__(self, groups: dict[str, Any] | None = None) -> None:
        self.groups = json.loads(RECORDED.read_bytes())["groups"] if groups is None else groups

    def check(self, answer: Answer, cases: Sequence[Case], observe: Observer = result_and_gradient) -> None:
        """Fail unless the answer gives the stored numbers, naming the mistake that gives what it did."""
        with answer.expecting(cases):
            seen = [observe(answer, case) for case in cases]
        self.judge(answer, cases, seen)

    def judge(self, answer: Answer, cases: Sequence[Case], seen: list[Seen]) -> None:
        group = self.groups[group_key(answer, cases)]
        for index, case in enumerate(cases):
            differences = [_difference(case, seen[index], right[index]) for right in group["right"]]
            if all(differences) and (first := differences[0]):
                details = {"input": repr(case), **first[1], "you_printed": answer.printed.get(case, "")}
                raise Failure(first[0], _diagnose(cases, seen, group["wrong"]), **details)

    def check_direction(self, answer: Answer, cases: Sequence[Case]) -> None:
        """Fail unless each gradient is a positive multiple of the stored one."""
        for case, right in zip(cases, self.groups[group_key(answer, cases)]["right"][0], strict=True):
            for label, got in list(result_and_gradient(answer, case).items())[1:]:
                want = np.array(right[label])
                factor = max(float(got @ want / (want @ want)), 1e-6)
                if not expect.agree(got / factor, want, 1e-3 * np.abs(want).max()):
                    details = expect.difference(label, got, want, 0)[1]
                    raise Failure(f"The {label} points the wrong way.", None, input=repr(case), **details)


def group_key(answer: Answer, cases: Sequence[Case]) -> str:
    return f"{answer.exercise.name}:{hashlib.sha256(repr(list(cases)).encode()).hexdigest()[:10]}"


def _difference(case: Case, seen: Seen, stored: dict[str, Any]) -> tuple[str, dict[str, str]] | None:
    largest_input = max(np.abs(array.astype(float)).max() for array in case.arrays)
    for label, numbers in stored.items():
        got, want = seen[label], np.array(numbers, dtype=float)
        finite = np.isfinite(want)
        if got.size == want.size and not finite.all() and not np.isfinite(got.reshape(want.shape)[~finite]).any():
            got, want = got.reshape(want.shape)[finite], want[finite]  # a mistake's NaNs, in the same places
        within = expect.tolerance(4 * np.abs(want[np.isfinite(want)]).max(initial=largest_input), case.size)
        if not expect.agree(got, want, within):
            return expect.difference(label, got, want, within)
    return None


def _diagnose(cases: Sequence[Case], seen: list[Seen], wrong: list[dict[str, Any]]) -> str | None:
    """The one mistake that matches on every case. One with a free number counts only if no other does."""
    for free in (False, True):
        ids = {
            mistake["id"]
            for mistake in wrong
            if ("other" in mistake) == free and not any(map(_difference, cases, seen, _fitted(mistake, seen)))
        }
        if ids:
            return ids.pop() if len(ids) == 1 else None
    return None


def _fitted(mistake: dict[str, Any], seen: list[Seen]) -> list[Seen]:
    """A mistake with a free number is stored at two values of it. This is the nearest point on that line."""
    if "other" not in mistake:
        return mistake["seen"]
    got, start, end = (
        np.concatenate([np.ravel(numbers) for call in calls for numbers in call.values()])
        for calls in (seen, mistake["seen"], mistake["other"])
    )
    fits = got.size == start.size and np.isfinite(got).all()
    along = (got - start) @ (end - start) / ((end - start) @ (end - start)) if fits else 0
    return [
        {label: (1 - along) * np.array(first[label]) + along * np.array(second[label]) for label in first}
        for first, second in zip(mistake["seen"], mistake["other"], strict=True)
    ]
