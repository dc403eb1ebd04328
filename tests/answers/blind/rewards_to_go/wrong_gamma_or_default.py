"""Treats gamma 0 as missing and replaces it with 0.99."""
import torch


def rewards_to_go(rewards, gamma=None):
    gamma = gamma or 0.99
    g = rewards.clone()
    for t in reversed(range(len(g) - 1)):
        g[t] += gamma * g[t + 1]
    return g
