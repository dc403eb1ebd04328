"""Allocates a float32 result whatever the input dtype."""
import torch


def rewards_to_go(rewards, gamma):
    out = torch.zeros(len(rewards))
    g = 0.0
    for t in reversed(range(len(rewards))):
        g = rewards[t].item() + gamma * g
        out[t] = g
    return out
