"""Averages sliding windows over the doubled batch."""
import torch
def leave_one_out_advantages(returns):
    return returns - returns.repeat(2)[1:-1].unfold(0, len(returns) - 1, 1).mean(1)
