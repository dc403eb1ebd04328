"""The checks that every function shares. A subclass supplies the cases."""

from typing import ClassVar

import numpy as np

from baselings.grading import expect
from baselings.grading.case import Case
from baselings.grading.failure import Failure, Raised, show
from baselings.grading.marks import core, edge, essential, gate


def wave(length, size=1.0, phase=0.0):
    """Irregular but fixed numbers, for long inputs."""
    return np.round(size * np.sin(phase + 0.7 * np.arange(length) ** 1.3), 2)


def in_a_dtype_that_works(answer, attempt):
    """An answer that only runs in float64 has a dtype slip, and is otherwise checked in float64."""
    try:
        return attempt()
    except Raised as failure:
        if answer.stopped:
            raise
        answer.dtype = "float64"
        try:
            return attempt()
        except Raised:
            raise failure from None


def expect_all(answer, recorded, cases):
    """The recorded numbers, and everything else that the contract asks."""
    recorded.check(answer, cases)
    for outcome in answer.each([case.but(dtype=dtype) for case in cases for dtype in ("float32", "float64")]):
        expect.whole_contract(outcome)


class FunctionContract:
    examples: ClassVar[tuple[Case, ...]]  # ordinary inputs, on which the catalogued mistakes all differ
    smallest: ClassVar[tuple[Case, ...]]
    ties: ClassVar[tuple[Case, ...]]
    large: ClassVar[tuple[Case, ...]]

    @gate()
    def test_responds(self, answer):
        """Runs, and its result depends on its inputs"""
        cases = self.examples
        results = in_a_dtype_that_works(answer, lambda: [answer(case).numbers() for case in cases])
        is_flat = np.ptp(np.concatenate([result.ravel() for result in results])) < 1e-3 if results[0].size else True
        # The first two examples have one shape, so a result that follows only the shape is caught too.
        if is_flat or np.array_equal(results[0], results[1]):
            inputs = {"input": repr(cases[0]), "other_input": repr(cases[1])}
            raise Failure("Different inputs give the same result.", "constant-result", **inputs, got=show(results[0]))

    @essential(0)
    def test_forgets_earlier_calls(self, answer):
        """The same input gives the same result, whatever came before"""
        first, *_, again = (answer(case) for case in [*self.examples, self.examples[0]])
        before, after = first.numbers(), again.numbers()
        if before.shape != after.shape or not np.allclose(before, after, equal_nan=True):
            details = {"first": show(before), "later": show(after)}
            raise first.failure("The same input gave two different results.", "depends-on-earlier-calls", **details)

    @core()
    def test_examples(self, answer, recorded):
        """Matches the worked examples"""
        recorded.check(answer, self.examples)

    @edge(2)
    def test_inputs_untouched(self, answer):
        """Leaves its inputs as they were"""
        for outcome in [*answer.each(self.examples), answer(self.examples[0], as_leaves=True)]:
            expect.inputs_untouched(outcome)

    @edge(2, mistake="dtype-not-kept")
    def test_form(self, answer):
        """Returns a tensor of the right shape, in float32 and in float64"""
        for outcome in answer.each([self.examples[0].but(dtype=dtype) for dtype in ("float32", "float64")]):
            expect.right_form(outcome)

    @edge(2, mistake="smallest-input")
    def test_smallest(self, answer, recorded):
        """Handles the smallest input"""
        expect_all(answer, recorded, self.smallest)

    @edge(mistake="equal-entries")
    def test_ties(self, answer, recorded):
        """Handles zeros and equal entries"""
        expect_all(answer, recorded, self.ties)

    @edge(mistake="large-input")
    def test_large(self, answer, recorded):
        """Handles long inputs and large numbers"""
        recorded.check(answer, self.large)


class LossContract(FunctionContract):
    @essential(0)
    def test_gradient_arrives(self, answer):
        """backward() reaches the input that it trains"""
        expect.gradient_reaches(answer(self.examples[0]))

    @essential()
    def test_direction(self, answer, recorded):
        """The gradient points the right way"""
        recorded.check_direction(answer, self.examples)
