"""Sums the squared errors."""
import torch
import torch.nn.functional as F


def critic_loss(values, returns):
    return F.mse_loss(values, returns, reduction="sum")
