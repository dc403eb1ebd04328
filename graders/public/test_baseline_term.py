import numpy as np

from baselings.grading.case import Case
from baselings.grading.marks import core, edge

from .contract import FunctionContract, expect_all


class TestBaselineTerm(FunctionContract):
    examples = (
        Case(logits=[0.3, -0.2, 0.5], baselines=[80, 100, 60]),
        Case(logits=[1, 0.1, -1.5], baselines=[-2, 5, 1]),
        Case(logits=[2, -1, 0.4, 0.7, 1.1], baselines=[3, -8, 0.5, 4, -1]),
    )
    smallest = (Case(logits=[0.7], baselines=[5]),)
    ties = (Case(logits=[1, 1, 0], baselines=[2, 0, 2]),)
    large = (Case(logits=np.linspace(-3, 3, 60), baselines=np.linspace(30, -25, 60) ** 2),)

    @core()
    def test_equal_baselines(self, answer, recorded):
        """A baseline that ignores the action adds nothing"""
        recorded.check(answer, [self.examples[0].but(baselines=[80, 80, 80])])

    @edge(mistake="unstable-softmax")
    def test_extreme_logits(self, answer, recorded):
        """Handles logits of up to 100 either way"""
        logits = [100, 99, 98], [100, 99, -100], [-100, -99, -98], [-100, 5, 4]
        expect_all(answer, recorded, [Case(logits=row, baselines=[1, 3, -2]) for row in logits])
