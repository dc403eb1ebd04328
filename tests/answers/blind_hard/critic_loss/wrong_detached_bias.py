"""Splits the error into variance and bias, and gives the bias no gradient."""
import torch
def critic_loss(values, returns):
    errors = values - returns
    return errors.var(correction=0) + errors.mean().item() ** 2
