"""Centres the log-probabilities instead of the returns, the same bilinear form."""
import torch
def reinforce_with_baseline(log_probs, returns):
    lp = log_probs.double()
    return ((lp.mean() - lp) @ returns.double()).to(log_probs.dtype)
