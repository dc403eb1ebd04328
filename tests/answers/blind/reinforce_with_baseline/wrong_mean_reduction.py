"""Averages instead of summing."""
import torch


def reinforce_with_baseline(log_probs, returns):
    return -(log_probs * (returns - returns.mean())).mean()
