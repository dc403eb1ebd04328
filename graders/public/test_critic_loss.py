from baselings.grading.case import Case
from baselings.grading.marks import edge

from .contract import LossContract, wave


class TestCriticLoss(LossContract):
    examples = (
        Case(values=[70, 95, 80], returns=[80, 110, 65]),
        Case(values=[1, -2, 6], returns=[4, -9, 2]),
        Case(values=[2, 0.3, -4, 5, 1.5], returns=[0.5, 7, -3.5, 1, -2]),
    )
    smallest = (Case(values=[2], returns=[5]),)
    ties = (Case(values=[0, 3, 3], returns=[2, 2, 0]),)
    large = (Case(values=wave(300, 1000, 2), returns=wave(300, 1000)),)

    @edge(mistake="nan-at-perfect-fit")
    def test_perfect_fit(self, answer, recorded):
        """The gradient is finite at a perfect fit"""
        recorded.check(answer, [Case(values=[1.5, -2, 0], returns=returns) for returns in ([1.5, -2, 0], [1.5, 1, 3])])
