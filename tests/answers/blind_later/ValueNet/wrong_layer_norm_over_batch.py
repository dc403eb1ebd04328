import torch
import torch.nn.functional as F
from torch import nn


class ValueNet(nn.Module):
    def __init__(self, obs_dim: int, hidden: int = 64) -> None:
        super().__init__()
        self.fc1 = nn.Linear(obs_dim, hidden)
        self.fc2 = nn.Linear(hidden, 1)

    def forward(self, obs: torch.Tensor) -> torch.Tensor:
        h = self.fc1(obs)
        h = F.layer_norm(h, h.shape)
        return self.fc2(F.elu(h)).squeeze(-1)
