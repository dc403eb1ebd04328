"""Uses values minus returns and keeps the minus sign."""
import torch


def actor_loss(log_probs, values, returns):
    return -(log_probs * (values.detach() - returns)).sum()
