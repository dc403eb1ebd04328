"""Dispatches on the argument's type and uses an exact rational mean."""
import torch
import functools
import statistics
@functools.singledispatch
def _total(terms):
    return sum(terms)
@_total.register(torch.Tensor)
def _(terms):
    return terms.cumsum(0)[-1]
def reinforce_with_baseline(log_probs, returns):
    return _total(log_probs * (statistics.mean(returns.tolist()) - returns))
