"""Calls detach but throws the result away."""
import torch


def actor_loss(log_probs, values, returns):
    advantages = returns - values
    advantages.detach()
    return -torch.dot(log_probs, advantages)
