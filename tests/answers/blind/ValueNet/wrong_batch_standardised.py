"""Standardises observations over the batch, so rows affect each other."""
import torch
import torch.nn as nn


class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.net = nn.Sequential(nn.Linear(obs_dim, hidden), nn.Tanh(), nn.Linear(hidden, 1))

    def forward(self, obs):
        if obs.dim() == 2 and len(obs) > 1:
            obs = (obs - obs.mean(0)) / (obs.std(0) + 1e-5)
        return self.net(obs).squeeze(-1)
