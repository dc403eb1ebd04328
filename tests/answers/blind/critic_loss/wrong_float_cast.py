"""Casts to float32 and so loses float64."""
import torch
import torch.nn.functional as F


def critic_loss(values, returns):
    return F.mse_loss(values.float(), returns.float())
