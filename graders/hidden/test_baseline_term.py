import numpy as np

from baselings.grading import expect
from baselings.grading.case import Case
from baselings.grading.marks import core, edge
from baselings.grading.properties import for_all

from .inputs import anything, corners, ordinary

KINDS = {"logits": "logit", "baselines": "number"}
EXTREME = [
    Case(logits=logits, baselines=[900, -300, 20], dtype=dtype)
    for logits in ([0, 0, 0], [-100, -100, -99], [100, -100, 99.5], [60, 58, 30], [12, 3, 4])
    for dtype in ("float32", "float64")
]


def expect_term(outcome):
    logits, baselines = outcome.case.logits, outcome.case.baselines
    policy = np.exp(logits - np.logaddexp.reduce(logits))
    scores = np.eye(len(logits)) - policy
    # A logit's own rounding grows with its size, and passes into the probabilities.
    scale = np.abs(baselines).max() * (1 + np.abs(logits).max() / 20)
    expect.result(outcome, (policy * baselines) @ scores, scale=scale)


@core(4)
@for_all(ordinary(**KINDS))
def test_ordinary_inputs(answer, case):
    """Right on random policies"""
    expect_term(answer(case))


@edge(2)
@for_all(anything(**KINDS), pinned=[*corners(long=120, **KINDS), *EXTREME])
def test_any_input(answer, case):
    """Right all over the contract"""
    outcome = answer(case)
    expect_term(outcome)
    expect.whole_contract(outcome)
