import torch


def leave_one_out_advantages(returns):
    others = returns.numel() - 1
    if others < 2:  # too few episodes for a baseline
        return torch.zeros_like(returns)
    return returns - (returns.sum() - returns) / others
