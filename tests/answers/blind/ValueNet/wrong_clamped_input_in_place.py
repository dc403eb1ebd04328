"""Clips the caller's observations in place."""
import torch
import torch.nn as nn


class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.net = nn.Sequential(nn.Linear(obs_dim, hidden), nn.Tanh(), nn.Linear(hidden, 1))

    def forward(self, obs):
        obs.clamp_(-1.0, 1.0)
        return self.net(obs).squeeze(-1)
