"""Subtracts the mean from the caller's returns in place."""
import torch


def reinforce_with_baseline(log_probs, returns):
    returns -= returns.mean()
    return -(log_probs * returns).sum()
