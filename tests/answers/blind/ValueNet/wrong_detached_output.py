"""Detaches the output, so the critic cannot be trained."""
import torch
import torch.nn as nn


class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.net = nn.Sequential(nn.Linear(obs_dim, hidden), nn.Tanh(), nn.Linear(hidden, 1))

    def forward(self, obs):
        # The actor treats V(s) as a constant.
        return self.net(obs).squeeze(-1).detach()
