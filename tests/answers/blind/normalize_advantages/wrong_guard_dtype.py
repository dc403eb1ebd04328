"""The N = 1 branch returns float32 for float64 input."""
import torch


def normalize_advantages(advantages, eps=1e-8):
    if len(advantages) == 1:
        return torch.zeros(1)
    return (advantages - advantages.mean()) / (advantages.std() + eps)
