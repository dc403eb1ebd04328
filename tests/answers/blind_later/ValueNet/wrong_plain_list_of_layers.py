import torch
from torch import nn


class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.first = nn.Linear(obs_dim, hidden)
        self.middle = [nn.Linear(hidden, hidden) for _ in range(2)]
        self.last = nn.Linear(hidden, 1)

    def forward(self, obs):
        x = self.first(obs).relu()
        for layer in self.middle:
            x = layer(x).relu()
        return self.last(x).squeeze(-1)
