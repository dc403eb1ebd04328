"""Centres the log-probabilities instead, which gives the same value and gradient."""
import torch


def reinforce_with_baseline(log_probs, returns):
    lp = log_probs.double()
    return -torch.dot(lp - lp.mean(), returns.double()).to(log_probs.dtype)
