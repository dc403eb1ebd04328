"""Keeps layers in a plain list, registers each with add_module, and vmaps over rows."""
import torch
from torch import nn
class ValueNet(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.layers = [nn.Linear(obs_dim, hidden), nn.Linear(hidden, 1)]
        for i, layer in enumerate(self.layers):
            self.add_module(f"layer{i}", layer)
    def forward(self, obs):
        if obs.dim() == 2:
            return torch.func.vmap(self.forward)(obs)
        return self.layers[1](self.layers[0](obs).tanh())[0]
