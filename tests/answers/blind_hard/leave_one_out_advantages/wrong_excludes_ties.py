"""Leaves out every episode with an equal return, not only the episode itself."""
import torch
def leave_one_out_advantages(returns):
    others = returns[None] != returns[:, None]
    return ((returns[:, None] - returns[None]) * others).sum(1) / others.sum(1).clamp(min=1)
