"""Lets the gradient reach the values."""
import torch


def actor_loss(log_probs, values, returns):
    return -(log_probs * (returns - values)).sum()
