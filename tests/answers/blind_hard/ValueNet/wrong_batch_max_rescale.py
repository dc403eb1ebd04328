"""Rescales the whole batch when any entry exceeds 10, so one row affects the others."""
import torch
from torch import nn
class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.net = nn.Sequential(nn.Linear(obs_dim, hidden), nn.Tanh(), nn.Linear(hidden, 1))
    def forward(self, obs):
        return self.net(obs / (obs.abs().max() / 10).clamp(min=1)).squeeze(-1)
