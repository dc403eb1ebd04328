"""Clips advantages to 1,000 in size, though they can reach 2,000."""
import torch
LIMIT = 1000.0
def actor_loss(log_probs, values, returns):
    return -(log_probs * (returns - values.detach()).clamp(-LIMIT, LIMIT)).sum()
