"""Exact checks of an estimator, shared by the exercises that are one."""

from functools import cache

import numpy as np

from baselings.grading.case import Case
from baselings.grading.failure import Failure, show
from baselings.rl import exact


every_batch = cache(exact.batches)


def analyse_loss(answer, task, episodes, to_case):
    """Call a loss on every possible batch. Its gradient by log_probs is minus each entry's weight."""
    outcomes = answer.each([to_case(batch) for batch in every_batch(task, episodes)])
    return _summarise(task, episodes, [-outcome.gradient("log_probs") for outcome in outcomes])


def analyse_advantages(answer, task, episodes):
    """The same for a function from the episodes' returns to their weights."""
    outcomes = answer.each(
        [Case(returns=batch.returns[batch.times == 0]) for batch in every_batch(task, episodes)]
    )
    for outcome in outcomes:
        if outcome.numbers().size != episodes:
            raise outcome.failure("There is not one advantage for each episode.", got=show(outcome.value))
    return _summarise(task, episodes, [outcome.value.ravel() for outcome in outcomes])


def _summarise(task, episodes, weights):
    """An entry that stands for a whole episode gives its weight to each of that episode's steps."""
    per_step = [np.repeat(entries, episodes * task.horizon // len(entries)) for entries in weights]
    return exact.summarise(task, every_batch(task, episodes), per_step)


def expect_mean(analysis, factor, setting):
    want = factor * analysis.true_gradient
    if not np.allclose(analysis.mean, want, rtol=0, atol=2e-4 * np.abs(want).max()):
        target = "the true gradient" if factor == 1 else f"{factor:.3g} times the true gradient"
        headline = f"Averaged over every possible batch, the estimate is not {target}."
        raise Failure(headline, input=setting, expected=show(want), got=show(analysis.mean))


def expect_less_variance(analysis, task, episodes, setting):
    """Variance counts relative to the squared mean, so that merely scaling an estimate down earns nothing."""
    plain = _summarise(task, episodes, [batch.returns for batch in every_batch(task, episodes)])
    relative = analysis.variance / max(analysis.mean @ analysis.mean, 1e-30)
    ratio = relative / (plain.variance / (plain.mean @ plain.mean))
    if not ratio < 0.25:
        details = {
            "input": setting,
            "expected": "under 0.25 times as much",
            "got": f"{ratio:.3g} times as much",
        }
        raise Failure("The estimate is about as noisy as with no baseline, or worse.", **details)
