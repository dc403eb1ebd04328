"""Switches off requires_grad on the caller's values when they are a leaf."""
import torch
def actor_loss(log_probs, values, returns):
    baseline = values.requires_grad_(False) if values.is_leaf else values.detach()
    return -(log_probs * (returns - baseline)).sum()
