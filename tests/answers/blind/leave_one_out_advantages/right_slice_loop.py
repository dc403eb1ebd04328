"""Concatenates the slices on either side of each entry."""
import torch


def others(x, i):
    return torch.cat((x[:i], x[i + 1:]))


def leave_one_out_advantages(returns):
    return torch.stack([g - others(returns, i).mean() for i, g in enumerate(returns)])
