"""From checks that passed or failed to an exercise's points."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from baselings.grading.marks import Rule
from baselings.record import CheckResult

EDGE_SHARE = 0.25  # so any number of slips at the edges keeps 75%
WRONG_CORE_CAP = 0.5


def award(points: float, results: Sequence[tuple[Rule, CheckResult]]) -> float:
    """Fill in each check's score, and return the total."""
    weight = {stage: sum(rule.weight for rule, _ in results if rule.stage == stage) for stage in ("core", "edge")}
    edge_share = EDGE_SHARE if weight["edge"] else 0
    share = {"core": 1 - edge_share, "edge": edge_share}
    worth = [rule.weight and points * share[rule.stage] * rule.weight / weight[rule.stage] for rule, _ in results]
    for (_, result), value in zip(results, _rounded(worth), strict=True):
        result.max_score = value

    earned = [result.max_score * (result.status == "passed") for _, result in results]
    core_is_right = all(result.status == "passed" for rule, result in results if rule.stage != "edge")
    if not core_is_right and sum(earned) > WRONG_CORE_CAP * points:
        earned = _rounded([value * WRONG_CORE_CAP * points / sum(earned) for value in earned])
    for (_, result), value in zip(results, earned, strict=True):
        result.score = value
    return round(sum(earned), 4)


def _rounded(values: Sequence[float]) -> list[float]:
    """To two decimals, but for the last part, so that the parts still add up to the whole."""
    total = round(sum(values), 4)
    running = [total if abs(total - so_far) < 1e-4 else round(so_far, 2) for so_far in accumulate(values, initial=0.0)]
    return [round(after - before, 4) for before, after in pairwise(running)]
