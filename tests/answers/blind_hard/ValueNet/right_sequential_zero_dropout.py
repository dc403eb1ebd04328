"""Subclasses Sequential, with in-place activations and dropout of probability zero."""
import torch
from torch import nn
class ValueNet(nn.Sequential):
    def __init__(self, obs_dim, hidden=64):
        super().__init__(nn.Linear(obs_dim, hidden), nn.ELU(inplace=True), nn.Dropout(0.0), nn.Linear(hidden, 1))
    def forward(self, obs):
        return super().forward(obs).squeeze(-1)
