import torch
from torch import nn


class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.l1, self.l2 = nn.Linear(obs_dim, hidden), nn.Linear(hidden, 1)

    def forward(self, obs):
        return self.l2(torch.tanh(self.l1(obs))).view(-1)
