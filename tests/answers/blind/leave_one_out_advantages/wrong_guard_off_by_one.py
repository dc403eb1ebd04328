"""The small-batch guard also swallows N = 2."""
import torch


def leave_one_out_advantages(returns):
    others = len(returns) - 1
    if others <= 1:
        return torch.zeros_like(returns)
    return returns - (returns.sum() - returns) / others
