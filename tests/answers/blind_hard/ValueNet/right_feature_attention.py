"""Attends over the features of each row, never across rows."""
import torch
from torch import nn
class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.tokens = nn.Parameter(torch.randn(obs_dim, hidden))
        self.positions = nn.Parameter(torch.randn(obs_dim, hidden))
        self.qkv = nn.Linear(hidden, 3 * hidden, bias=False)
        self.head = nn.Sequential(nn.Linear(obs_dim * hidden, hidden), nn.GELU(), nn.Linear(hidden, 1))
    def forward(self, obs):
        x = obs.unsqueeze(-1) * self.tokens + self.positions
        q, k, v = self.qkv(x).chunk(3, -1)
        x = x + (q @ k.transpose(-1, -2) / q.shape[-1] ** 0.5).softmax(-1) @ v
        return self.head(x.flatten(-2)).squeeze(-1)
