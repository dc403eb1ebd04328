"""Evaluates a batch one row at a time."""
import torch
import torch.nn as nn
import torch.nn.functional as F


class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.layers = nn.ModuleDict({"in": nn.Linear(obs_dim, hidden), "out": nn.Linear(hidden, 1)})
        print("ValueNet with", sum(p.numel() for p in self.parameters()), "parameters")

    def forward(self, obs):
        if obs.dim() == 2:
            return torch.stack([self.forward(row) for row in obs])
        return self.layers["out"](F.elu(self.layers["in"](obs)))[0]
