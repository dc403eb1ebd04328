"""Divides by the number of non-zero errors instead of N."""
import torch
def critic_loss(values, returns):
    errors = values - returns
    return errors.square().sum() / errors.count_nonzero().clamp(min=1)
