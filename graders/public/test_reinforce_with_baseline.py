from baselings.grading.case import Case
from baselings.grading.marks import edge

from .contract import LossContract, wave


class TestReinforceWithBaseline(LossContract):
    examples = (
        Case(log_probs=[-1, -0.5, -2], returns=[80, 110, 65]),
        Case(log_probs=[-0.2, -1.5, -0.7], returns=[4, -9, 2]),
        Case(log_probs=[-0.9, -0.1, -3, -1.2, -0.4, -2.1], returns=[0.5, 7, -3, 1, 12, 2]),
    )
    smallest = (Case(log_probs=[-0.7], returns=[5]),)
    large = (Case(log_probs=wave(150, 8) - 9, returns=wave(150, 900, 1)),)

    @edge(mistake="equal-entries")
    def test_equal_returns(self, answer, recorded):
        """Handles returns that are all equal"""
        recorded.check(answer, [Case(log_probs=[-1, -0.5, -2, -0.1], returns=[4, 4, 4, 4])])
