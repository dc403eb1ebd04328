"""Centres the returns and sums."""
import torch


def reinforce_with_baseline(log_probs, returns):
    baseline = returns.mean()
    advantages = (returns - baseline).detach()
    return -(log_probs * advantages).sum()
