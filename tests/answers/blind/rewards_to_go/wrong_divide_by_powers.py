"""Divides by gamma to the t, which gives NaN at gamma 0 and after underflow."""
import torch


def rewards_to_go(rewards, gamma):
    weights = gamma ** torch.arange(len(rewards), dtype=torch.float64)
    tail = (weights * rewards.double()).flip(0).cumsum(0).flip(0)
    return (tail / weights).to(rewards.dtype)
