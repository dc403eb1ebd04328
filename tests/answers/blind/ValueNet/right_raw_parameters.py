"""Uses bare parameters and matrix products."""
import math
import torch
import torch.nn as nn


class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.w1 = nn.Parameter(torch.randn(obs_dim, hidden) / math.sqrt(obs_dim))
        self.b1 = nn.Parameter(torch.zeros(hidden))
        self.w2 = nn.Parameter(torch.randn(hidden) / math.sqrt(hidden))
        self.b2 = nn.Parameter(torch.zeros(()))

    def forward(self, obs):
        return torch.tanh(obs @ self.w1 + self.b1) @ self.w2 + self.b2
