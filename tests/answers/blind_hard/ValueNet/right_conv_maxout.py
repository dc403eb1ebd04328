"""One-by-one convolutions with a maxout activation."""
import torch
from torch import nn
class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.first, self.last = nn.Conv1d(obs_dim, 3 * hidden, 1), nn.Conv1d(hidden, 1, 1)
    def forward(self, obs):
        x = self.first(torch.atleast_2d(obs).unsqueeze(-1))
        return self.last(x.unflatten(1, (3, -1)).amax(1)).reshape(obs.shape[:-1])
