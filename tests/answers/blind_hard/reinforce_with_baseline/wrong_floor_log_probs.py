"""Floors log-probabilities at log(1e-12), changing the loss for very unlikely actions."""
import torch
import math
def reinforce_with_baseline(log_probs, returns):
    return -(log_probs.clamp(min=math.log(1e-12)) * (returns - returns.mean())).sum()
