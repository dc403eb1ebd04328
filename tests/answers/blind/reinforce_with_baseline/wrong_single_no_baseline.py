"""Drops the baseline when there is only one sample."""
import torch


def reinforce_with_baseline(log_probs, returns):
    baseline = returns.mean() if len(returns) > 1 else 0.0
    return -(log_probs * (returns - baseline)).sum()
