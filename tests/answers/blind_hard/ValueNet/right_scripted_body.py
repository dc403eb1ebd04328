"""A TorchScript body with a PReLU activation."""
import torch
from torch import nn
class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.body = torch.jit.script(nn.Sequential(nn.Linear(obs_dim, hidden), nn.PReLU(), nn.Linear(hidden, 1)))
    def forward(self, obs):
        return self.body(obs).sum(-1)
