"""Keeps the middle layer in a plain list, outside parameters()."""
import torch
from torch import nn
class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.first, self.head = nn.Linear(obs_dim, hidden), nn.Linear(hidden, 1)
        self.middle = [nn.Linear(hidden, hidden)]
    def forward(self, obs):
        x = self.first(obs).relu()
        for layer in self.middle:
            x = x + layer(x).relu()
        return self.head(x).squeeze(-1)
