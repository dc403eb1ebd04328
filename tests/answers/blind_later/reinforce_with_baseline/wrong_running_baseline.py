import torch

_baseline = None


def reinforce_with_baseline(log_probs, returns):
    global _baseline
    mean = returns.mean().item()
    _baseline = mean if _baseline is None else 0.9 * _baseline + 0.1 * mean
    return -(log_probs * (returns - _baseline)).sum()
