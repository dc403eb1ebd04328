"""Squares the root mean squared error, so the gradient is NaN at a perfect fit."""
import torch
def critic_loss(values, returns):
    return (values - returns).square().mean().sqrt() ** 2
