"""Clips the advantages to 100 either way."""
import torch


def actor_loss(log_probs, values, returns):
    adv = (returns - values).detach().clamp(-100, 100)
    return -(log_probs * adv).sum()
