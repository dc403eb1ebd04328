"""Subclasses Sequential and ends with a module that drops the last axis."""
import torch
import torch.nn as nn


class DropLast(nn.Module):
    def forward(self, x):
        return x[..., 0]


class ValueNet(nn.Sequential):
    def __init__(self, obs_dim, hidden=64):
        super().__init__(nn.Linear(obs_dim, hidden), nn.GELU(), nn.Linear(hidden, 1), DropLast())
