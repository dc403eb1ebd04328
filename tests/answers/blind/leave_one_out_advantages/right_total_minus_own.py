"""Takes each return out of the total."""
import torch


def leave_one_out_advantages(returns):
    return returns - (returns.sum() - returns) / (len(returns) - 1)
