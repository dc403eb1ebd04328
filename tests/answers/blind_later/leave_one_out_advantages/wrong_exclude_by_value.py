import torch


def leave_one_out_advantages(returns):
    return torch.stack([g - returns[returns != g].mean() for g in returns])
