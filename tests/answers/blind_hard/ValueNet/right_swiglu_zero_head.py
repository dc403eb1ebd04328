"""A gated network with a zero-initialised output layer and no output bias."""
import torch
from torch import nn
class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.up, self.head = nn.Linear(obs_dim, 2 * hidden), nn.Linear(hidden, 1, bias=False)
        nn.init.zeros_(self.head.weight)
    def forward(self, obs):
        gate, x = self.up(obs).chunk(2, -1)
        return self.head(nn.functional.silu(gate) * x).squeeze(-1)
