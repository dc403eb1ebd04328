"""Returns zeros whenever the deviation is below eps."""
import torch
def normalize_advantages(advantages, eps=1e-8):
    std = advantages.std(correction=0)
    if std < eps:
        return torch.zeros_like(advantages)
    return (advantages - advantages.mean()) / (std + eps)
