"""Applies ReLU after every layer, so values cannot be negative."""
import torch
import torch.nn as nn
import torch.nn.functional as F


class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.layers = nn.ModuleList([nn.Linear(obs_dim, hidden), nn.Linear(hidden, 1)])

    def forward(self, obs):
        for layer in self.layers:
            obs = F.relu(layer(obs))
        return obs.squeeze(-1)
