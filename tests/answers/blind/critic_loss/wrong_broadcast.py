"""Compares every value with every return."""
import torch


def critic_loss(values, returns):
    return (values - returns.unsqueeze(-1)).square().mean()
