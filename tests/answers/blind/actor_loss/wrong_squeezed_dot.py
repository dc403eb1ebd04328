"""Squeezes before a dot product, which fails for N = 1."""
import torch


def actor_loss(log_probs, values, returns):
    adv = (returns - values.detach()).squeeze()
    return -torch.dot(log_probs.squeeze(), adv)
