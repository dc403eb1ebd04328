"""Residual blocks with LayerNorm, which works within each row."""
import torch
import torch.nn as nn


class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.embed = nn.Linear(obs_dim, hidden)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(hidden), nn.Linear(hidden, hidden), nn.SiLU())
            for _ in range(2)
        )
        self.head = nn.Linear(hidden, 1)

    def forward(self, obs):
        h = self.embed(obs)
        for block in self.blocks:
            h = h + block(h)
        return self.head(h).sum(-1)
