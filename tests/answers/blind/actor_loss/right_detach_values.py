"""Detaches the values and sums."""
import torch


def actor_loss(log_probs, values, returns):
    return -(log_probs * (returns - values.detach())).sum()
