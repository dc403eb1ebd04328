"""Multiplies by an upper-triangular matrix of discounts."""
import torch


def rewards_to_go(rewards, gamma):
    steps = torch.arange(rewards.numel())
    lag = (steps[None, :] - steps[:, None]).clamp(min=0).to(rewards.dtype)
    return torch.triu(gamma ** lag) @ rewards
