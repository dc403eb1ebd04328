"""Caps the width at 64, so a larger hidden adds no parameters."""
import torch
from torch import nn
class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        hidden = min(hidden, 64)
        self.net = nn.Sequential(nn.Linear(obs_dim, hidden), nn.Tanh(), nn.Linear(hidden, 1))
    def forward(self, obs):
        return self.net(obs).squeeze(-1)
