"""Gaussian bumps with learned centres and widths, plus a linear path."""
import torch
from torch import nn
class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.centres = nn.Parameter(torch.randn(hidden, obs_dim))
        self.log_width = nn.Parameter(torch.zeros(hidden))
        self.head = nn.Linear(hidden + obs_dim, 1)
    def forward(self, obs):
        distance = (obs.unsqueeze(-2) - self.centres).square().mean(-1)
        bumps = torch.exp(-distance * nn.functional.softplus(self.log_width))
        return self.head(torch.cat([bumps, obs], -1)).squeeze(-1)
