"""Joins a detached value to a linear surrogate with the exact gradient."""
import torch
def critic_loss(values, returns):
    errors = (values - returns).detach()
    return errors.square().mean() + (2 * errors * (values - values.detach())).mean()
