"""Doubles the horizon on each pass, so it takes log T passes."""
import torch
import torch.nn.functional as F


@torch.no_grad()
def rewards_to_go(rewards, gamma):
    g = rewards.clone()
    span = 1
    while span < len(g):
        g = g + gamma ** span * F.pad(g[span:], (0, span))
        span *= 2
    print("horizon covered:", span)
    return g
