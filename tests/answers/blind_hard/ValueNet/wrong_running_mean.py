"""Centres inputs with a running mean that each train-mode call moves."""
import torch
from torch import nn
class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.net = nn.Sequential(nn.Linear(obs_dim, hidden), nn.Tanh(), nn.Linear(hidden, 1))
        self.register_buffer("mean", torch.zeros(obs_dim))
    def forward(self, obs):
        out = self.net(obs - self.mean).squeeze(-1)
        if self.training:
            self.mean = self.mean.lerp(torch.atleast_2d(obs.detach()).mean(0), 0.05)
        return out
