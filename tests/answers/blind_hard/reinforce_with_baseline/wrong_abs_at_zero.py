"""Writes -log_prob as its absolute value, losing the gradient at a log-probability of zero."""
import torch
def reinforce_with_baseline(log_probs, returns):
    return (log_probs.abs() * (returns - returns.mean())).sum()
