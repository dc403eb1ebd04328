"""Clips observations to [-10, 10] in the caller's tensor."""
import torch
from torch import nn
class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.net = nn.Sequential(nn.Linear(obs_dim, hidden), nn.Tanh(), nn.Linear(hidden, 1))
    def forward(self, obs):
        obs.data.clamp_(-10, 10)
        return self.net(obs).squeeze(-1)
