"""Calls a shared MSELoss module."""
import torch
import torch.nn as nn


_mse = nn.MSELoss()


def critic_loss(values, returns):
    return _mse(values, returns.detach())
