"""Accumulates into a tensor of shape (1,) rather than a 0-d one."""
import torch


def reinforce_with_baseline(log_probs, returns):
    loss = torch.zeros(1, dtype=log_probs.dtype)
    for lp, adv in zip(log_probs, returns - returns.mean()):
        loss = loss - lp * adv
    return loss
