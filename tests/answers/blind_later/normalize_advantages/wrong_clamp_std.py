import torch


def normalize_advantages(advantages: torch.Tensor, eps: float = 1e-8) -> torch.Tensor:
    std, mean = torch.std_mean(advantages, correction=0)
    return (advantages - mean) / std.clamp_min(eps)
