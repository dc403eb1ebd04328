"""Zeroes the gradient with a hook on a private intermediate tensor."""
import torch
def actor_loss(log_probs, values, returns):
    advantages = returns - values
    if advantages.requires_grad:
        advantages.register_hook(torch.zeros_like)
    return -(log_probs * advantages).sum()
