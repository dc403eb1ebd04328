"""Also divides by the standard deviation."""
import torch


def reinforce_with_baseline(log_probs, returns):
    adv = (returns - returns.mean()) / (returns.std(unbiased=False) + 1e-8)
    return -(log_probs * adv).sum()
