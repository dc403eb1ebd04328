"""Scales its output down."""
import torch
from torch import nn


class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.first, self.head = nn.Linear(obs_dim, hidden), nn.Linear(hidden, 1)

    def forward(self, obs):
        value = self.head(torch.relu(self.first(obs))).squeeze(-1)
        return value / 1000
