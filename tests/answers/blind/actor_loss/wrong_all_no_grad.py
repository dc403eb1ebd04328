"""Computes the whole loss under no_grad."""
import torch


def actor_loss(log_probs, values, returns):
    with torch.no_grad():
        adv = returns - values
        loss = -(log_probs * adv).sum()
    return loss
