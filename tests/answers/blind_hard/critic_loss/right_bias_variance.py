"""Adds the errors' population variance to their squared mean."""
import torch
def critic_loss(values, returns):
    errors = values - returns
    mean = errors.mean()
    return (errors - mean).square().mean() + mean.square()
