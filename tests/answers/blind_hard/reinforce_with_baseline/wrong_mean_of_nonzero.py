"""Averages only the non-zero returns for the baseline."""
import torch
def reinforce_with_baseline(log_probs, returns):
    baseline = returns.sum() / returns.count_nonzero().clamp(min=1)
    return -(log_probs * (returns - baseline)).sum()
