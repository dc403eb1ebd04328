"""Runs a GRU cell twice from a fresh zero state on each row."""
import torch
from torch import nn
class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.cell, self.head = nn.GRUCell(obs_dim, hidden), nn.Linear(hidden, 1)
    def forward(self, obs):
        return self.head(self.cell(obs, self.cell(obs))).squeeze(-1)
