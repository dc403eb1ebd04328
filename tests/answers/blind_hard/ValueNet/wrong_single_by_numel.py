"""Takes any input with obs_dim entries for one observation, so B = 1 gives a scalar."""
import torch
from torch import nn
class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.obs_dim = obs_dim
        self.net = nn.Sequential(nn.Linear(obs_dim, hidden), nn.Tanh(), nn.Linear(hidden, 1))
    def forward(self, obs):
        out = self.net(obs).squeeze(-1)
        return out.reshape(()) if obs.numel() == self.obs_dim else out
