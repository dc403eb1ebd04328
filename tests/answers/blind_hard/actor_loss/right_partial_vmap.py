"""A functools.partial around a vmapped per-step loss."""
import torch
import functools
def _reduce(step, log_probs, values, returns):
    return torch.func.vmap(step)(log_probs, values.data, returns).sum()
actor_loss = functools.partial(_reduce, lambda lp, v, g: lp * (v - g))
