"""Uses the sample standard deviation with a guard for N = 1."""
import torch


def normalize_advantages(advantages, eps=1e-8):
    if advantages.numel() == 1:
        return torch.zeros_like(advantages)
    std, mean = torch.std_mean(advantages)
    return (advantages - mean) / (std + eps)
