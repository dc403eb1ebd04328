import torch
import torch.nn.functional as F
from torch import nn
from torch.nn.utils.parametrizations import weight_norm


class ValueNet(nn.Module):
    """A gated (SwiGLU) layer with a linear skip connection."""

    def __init__(self, obs_dim: int, hidden: int = 64) -> None:
        super().__init__()
        self.layers = nn.ModuleDict(
            {
                "out": nn.Linear(hidden, 1),
                "skip": nn.Linear(obs_dim, 1, bias=False),
                "up": weight_norm(nn.Linear(obs_dim, 2 * hidden)),
            }
        )

    def forward(self, obs: torch.Tensor) -> torch.Tensor:
        gate, x = self.layers["up"](obs).chunk(2, dim=-1)
        return (self.layers["out"](F.silu(gate) * x) + self.layers["skip"](obs)).squeeze(-1)
