"""Returns a single advantage as it came instead of zero."""
import torch


def normalize_advantages(advantages, eps=1e-8):
    if len(advantages) < 2:
        return advantages.clone()
    return (advantages - advantages.mean()) / (advantages.std() + eps)
