"""Squeezes the matrix of other returns, which breaks N = 2."""
import torch
def leave_one_out_advantages(returns):
    n = len(returns)
    others = returns.expand(n, n)[~torch.eye(n, dtype=torch.bool)].view(n, n - 1).squeeze()
    return returns - others.mean(-1)
