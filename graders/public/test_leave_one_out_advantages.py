from baselings.grading.case import Case
from baselings.grading.marks import core

from .contract import FunctionContract, wave


class TestLeaveOneOutAdvantages(FunctionContract):
    examples = (Case(returns=[80, 110, 65]), Case(returns=[4, -9, 2]), Case(returns=[0.5, 7, -3, 1, 12, 2]))
    smallest = (Case(returns=[3, 8]),)
    ties = (Case(returns=[4, 4, 4]), Case(returns=[0, 0, 7]))
    large = (Case(returns=wave(300, 1000)),)

    @core()
    def test_equal_returns(self, answer, recorded):
        """Handles episodes with equal returns"""
        recorded.check(answer, [Case(returns=[5, 5, 2, 0]), Case(returns=[4, 1, 4])])
