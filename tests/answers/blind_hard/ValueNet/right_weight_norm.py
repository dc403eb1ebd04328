"""Weight-normalised layers, the output layer included."""
import torch
from torch import nn
from torch.nn.utils.parametrizations import weight_norm
class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.net = nn.Sequential(weight_norm(nn.Linear(obs_dim, hidden)), nn.SiLU(), weight_norm(nn.Linear(hidden, 1)))
    def forward(self, obs):
        return self.net(obs).squeeze(-1)
