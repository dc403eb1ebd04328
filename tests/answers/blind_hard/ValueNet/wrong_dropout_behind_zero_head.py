"""Has dropout that a zero-initialised output layer hides until training starts."""
import torch
from torch import nn
class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.net = nn.Sequential(nn.Linear(obs_dim, hidden), nn.ReLU(), nn.Dropout(0.1), nn.Linear(hidden, 1))
        nn.init.zeros_(self.net[-1].weight)
    def forward(self, obs):
        return self.net(obs).squeeze(-1)
