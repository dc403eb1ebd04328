"""Compares a tensor element with True by identity, so it always bootstraps."""
import torch


@torch.no_grad()
def td_targets(rewards, next_values, terminated, gamma):
    out = rewards.clone()
    for t in range(len(out)):
        if terminated[t] is not True:
            out[t] += gamma * next_values[t]
    return out
