"""A softmax-gated mixture of unbounded linear experts."""
import torch
from torch import nn
class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.gate = nn.Linear(obs_dim, hidden + 1, bias=False)
        self.experts = nn.Linear(obs_dim, hidden + 1)
    def forward(self, obs):
        return (self.gate(obs).softmax(-1) * self.experts(obs)).sum(-1)
