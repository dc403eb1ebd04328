"""A lazy first layer, materialised by a dry run in the constructor."""
import torch
from torch import nn
class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.net = nn.Sequential(nn.LazyLinear(hidden), nn.Mish(), nn.LazyLinear(1))
        with torch.no_grad():
            self.net(torch.zeros(1, obs_dim))
    def forward(self, obs):
        return self.net(obs)[..., 0]
