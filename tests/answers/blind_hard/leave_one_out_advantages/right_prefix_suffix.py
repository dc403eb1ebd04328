"""Adds exclusive prefix and suffix sums to get the others' total."""
import torch
def leave_one_out_advantages(returns):
    zero = returns.new_zeros(1)
    before = torch.cat([zero, returns.cumsum(0)[:-1]])
    after = torch.cat([returns.flip(0).cumsum(0).flip(0)[1:], zero])
    return returns - (before + after) / (len(returns) - 1)
