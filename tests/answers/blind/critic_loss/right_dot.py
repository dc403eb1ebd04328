"""Divides the error's dot product with itself by N."""
import torch


def critic_loss(values, returns):
    err = returns - values
    return err @ err / err.numel()
