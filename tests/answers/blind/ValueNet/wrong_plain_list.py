"""Keeps the hidden layers in a plain list, so they are not registered."""
import torch
import torch.nn as nn


class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.body = [nn.Linear(obs_dim, hidden), nn.Linear(hidden, hidden)]
        self.head = nn.Linear(hidden, 1)

    def forward(self, obs):
        for layer in self.body:
            obs = torch.tanh(layer(obs))
        return self.head(obs).squeeze(-1)
