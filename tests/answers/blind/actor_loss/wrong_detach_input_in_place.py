"""Detaches the caller's values in place."""
import torch


def actor_loss(log_probs, values, returns):
    values.detach_()
    return -(log_probs * (returns - values)).sum()
