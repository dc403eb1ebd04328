"""Orthogonal hidden layers and a head that starts at zero."""
import torch
import torch.nn as nn


def init(layer, gain):
    nn.init.orthogonal_(layer.weight, gain)
    nn.init.zeros_(layer.bias)
    return layer


class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.body = nn.Sequential(
            init(nn.Linear(obs_dim, hidden), 2 ** 0.5), nn.Tanh(),
            init(nn.Linear(hidden, hidden), 2 ** 0.5), nn.Tanh(),
        )
        self.head = init(nn.Linear(hidden, 1), 0.0)

    def forward(self, obs):
        return self.head(self.body(obs)).reshape(obs.shape[:-1])
