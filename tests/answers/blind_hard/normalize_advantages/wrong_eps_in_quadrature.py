"""Divides by sqrt(variance + eps^2) instead of std + eps."""
import torch
def normalize_advantages(advantages, eps=1e-8):
    return (advantages - advantages.mean()) / (advantages.var(correction=0) + eps ** 2).sqrt()
