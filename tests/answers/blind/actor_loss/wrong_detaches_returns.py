"""Detaches the returns instead of the values."""
import torch


def actor_loss(log_probs, values, returns):
    return (-log_probs * (returns.detach() - values)).sum()
