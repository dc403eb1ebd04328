"""Normalises in NumPy doubles and casts back."""
import torch


def normalize_advantages(advantages, eps=1e-8):
    a = advantages.numpy().astype("float64")
    a -= a.mean()
    a /= a.std() + eps
    return torch.from_numpy(a).to(advantages.dtype)
