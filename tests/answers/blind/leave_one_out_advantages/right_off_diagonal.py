"""Averages with an off-diagonal matrix after validating N."""
import torch


def leave_one_out_advantages(returns):
    n = len(returns)
    if n < 2:
        raise ValueError("need at least two returns")
    mask = 1 - torch.eye(n, dtype=returns.dtype)
    return returns - mask @ returns / (n - 1)
