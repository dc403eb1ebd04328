"""Accumulates past rewards instead of future ones."""
import torch


def rewards_to_go(rewards, gamma):
    out = torch.zeros_like(rewards)
    g = 0.0
    for t in range(len(rewards)):
        g = rewards[t] + gamma * g
        out[t] = g
    return out
