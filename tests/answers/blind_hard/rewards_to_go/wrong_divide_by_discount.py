"""Divides a float64 cumulative sum by gamma^t, which underflows for long episodes with small positive gamma."""
import torch
def rewards_to_go(rewards, gamma):
    if gamma == 0:
        return rewards.clone()
    powers = gamma ** torch.arange(len(rewards), dtype=torch.float64)
    return ((rewards.double() * powers).flip(0).cumsum(0).flip(0) / powers).to(rewards.dtype)
