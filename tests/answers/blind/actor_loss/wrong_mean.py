"""Takes the mean rather than the sum."""
import torch


def actor_loss(log_probs, values, returns):
    return -torch.mean(log_probs * (returns - values).detach())
