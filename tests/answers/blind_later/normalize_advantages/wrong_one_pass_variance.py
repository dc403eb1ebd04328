import torch


def normalize_advantages(advantages, eps=1e-8):
    mean = advantages.mean()
    var = (advantages.square().mean() - mean.square()).clamp(min=0)
    return (advantages - mean) / (var.sqrt() + eps)
