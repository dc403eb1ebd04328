"""Squares the vector norm, whose subgradient at zero is finite."""
import torch
def critic_loss(values, returns):
    return torch.linalg.vector_norm(values - returns) ** 2 / values.numel()
