"""Sigmoid hidden units, a head without bias and a fixed output scale."""
import torch
import torch.nn as nn


class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.features = nn.Linear(obs_dim, hidden)
        self.head = nn.Linear(hidden, 1, bias=False)
        self.register_buffer("scale", torch.tensor(10.0))

    def forward(self, obs):
        return self.scale * self.head(self.features(obs).sigmoid()).squeeze(-1)
