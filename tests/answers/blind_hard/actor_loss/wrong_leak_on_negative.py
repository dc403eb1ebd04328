"""Detaches the positive part of the advantage only, so gradient reaches overestimated values."""
import torch
def actor_loss(log_probs, values, returns):
    advantages = returns - values
    return -(log_probs * (advantages.clamp(min=0).detach() + advantages.clamp(max=0))).sum()
