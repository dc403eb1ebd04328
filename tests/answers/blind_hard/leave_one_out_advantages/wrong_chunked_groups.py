"""Compares each episode only with the others in its chunk of at most 256."""
import torch
import math
def leave_one_out_advantages(returns):
    groups = returns.tensor_split(math.ceil(len(returns) / 256))
    return torch.cat([g - (g.sum() - g) / (len(g) - 1) for g in groups])
