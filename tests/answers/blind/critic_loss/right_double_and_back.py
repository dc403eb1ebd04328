"""Computes in float64 and casts back."""
import torch
import torch.nn.functional as F


def critic_loss(values, returns):
    return F.mse_loss(values.double(), returns.double(), reduction="none").mean().to(values.dtype)
