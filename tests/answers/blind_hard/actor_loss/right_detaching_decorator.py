"""A decorator detaches the named arguments."""
import torch
import functools
import inspect
def constants(*names):
    def decorate(fn):
        @functools.wraps(fn)
        def wrapper(*args, **kwargs):
            bound = inspect.signature(fn).bind(*args, **kwargs).arguments
            return fn(**{k: v.detach() if k in names else v for k, v in bound.items()})
        return wrapper
    return decorate
@constants("values", "returns")
def actor_loss(log_probs, values, returns):
    return torch.inner(log_probs, values - returns)
