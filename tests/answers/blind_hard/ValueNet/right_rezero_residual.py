"""Residual LayerNorm blocks whose gates start at zero, so it starts out linear."""
import torch
from torch import nn
class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.embed, self.head = nn.Linear(obs_dim, hidden), nn.Linear(hidden, 1)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(hidden), nn.Linear(hidden, hidden), nn.GELU(), nn.Linear(hidden, hidden))
            for _ in range(2)
        )
        self.gates = nn.Parameter(torch.zeros(2))
    def forward(self, obs):
        x = self.embed(obs)
        for gate, block in zip(self.gates, self.blocks):
            x = x + gate * block(x)
        return self.head(x).squeeze(-1)
