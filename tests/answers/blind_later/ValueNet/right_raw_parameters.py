import math

import torch
import torch.nn.functional as F
from torch import nn


class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.W = nn.Parameter(torch.randn(hidden, obs_dim) / math.sqrt(obs_dim))
        self.b = nn.Parameter(torch.zeros(hidden))
        self.v = nn.Parameter(torch.randn(hidden) / math.sqrt(hidden))
        self.c = nn.Parameter(torch.tensor(0.0))

    def forward(self, obs):
        h = F.softplus(torch.einsum("hd,...d->...h", self.W, obs) + self.b)
        return h @ self.v + self.c
