"""Detaches the gate, so no gradient reaches the gate layer."""
import torch
from torch import nn
class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.gate, self.up, self.head = nn.Linear(obs_dim, hidden), nn.Linear(obs_dim, hidden), nn.Linear(hidden, 1)
    def forward(self, obs):
        return self.head(self.up(obs).tanh() * self.gate(obs).sigmoid().detach()).squeeze(-1)
