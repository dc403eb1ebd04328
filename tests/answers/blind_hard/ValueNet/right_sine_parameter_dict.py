"""Sine features in a ParameterDict, with a fixed output scale in a buffer."""
import torch
from torch import nn
class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.p = nn.ParameterDict({
            "w": torch.randn(hidden, obs_dim) / obs_dim ** 0.5,
            "phase": torch.linspace(-3, 3, hidden),
            "out": torch.randn(hidden) / (10 * hidden),
            "bias": torch.zeros(()),
        })
        self.register_buffer("scale", torch.tensor(10.0))
    def forward(self, obs):
        features = torch.sin(nn.functional.linear(obs, self.p["w"], self.p["phase"]))
        return self.scale * (features @ self.p["out"] + self.p["bias"])
