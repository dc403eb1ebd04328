import torch


def leave_one_out_advantages(returns):
    mask = 1 - torch.eye(len(returns), dtype=returns.dtype)
    return returns - (mask * returns).mean(dim=1)
