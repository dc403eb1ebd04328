"""The backward loop stops before index 0."""
import torch


def rewards_to_go(rewards, gamma):
    g = rewards.clone()
    for t in range(len(g) - 2, 0, -1):
        g[t] += gamma * g[t + 1]
    return g
