"""Sine features plus a linear skip connection."""
import torch
import torch.nn as nn


class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.freq = nn.Linear(obs_dim, hidden)
        self.head = nn.Linear(hidden + obs_dim, 1)

    def forward(self, obs):
        batch = torch.atleast_2d(obs)
        v = self.head(torch.cat([self.freq(batch).sin(), batch], dim=1)).flatten()
        return v if obs.ndim == 2 else v[0]
