"""Writes the returns into the caller's tensor through a shared NumPy view."""
import torch


def rewards_to_go(rewards, gamma):
    g = rewards.detach().numpy()
    for t in range(len(g) - 2, -1, -1):
        g[t] += gamma * g[t + 1]
    return torch.tensor(g)
