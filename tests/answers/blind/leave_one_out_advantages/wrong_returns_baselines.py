"""Returns the baselines rather than the advantages."""
import torch


def leave_one_out_advantages(returns):
    return (returns.sum() - returns) / (returns.numel() - 1)
