"""Uses max(std, eps) instead of std + eps."""
import torch
def normalize_advantages(advantages, eps=1e-8):
    return (advantages - advantages.mean()) / advantages.std(correction=0).clamp(min=eps)
