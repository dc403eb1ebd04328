"""Forgets the minus sign."""
import torch


def reinforce_with_baseline(log_probs, returns):
    return torch.dot(log_probs, returns - returns.mean())
