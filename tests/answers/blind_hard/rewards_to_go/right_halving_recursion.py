"""Recurses on the two halves, to a depth of log T."""
import torch
def rewards_to_go(rewards, gamma):
    n = len(rewards)
    if n == 1:
        return rewards.clone()
    mid = n // 2
    left, right = rewards_to_go(rewards[:mid], gamma), rewards_to_go(rewards[mid:], gamma)
    return torch.cat([left + right[0] * gamma ** torch.arange(mid, 0, -1, dtype=rewards.dtype), right])
