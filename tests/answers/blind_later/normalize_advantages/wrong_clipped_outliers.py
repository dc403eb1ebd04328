import torch


def normalize_advantages(advantages: torch.Tensor, eps: float = 1e-8) -> torch.Tensor:
    z = (advantages - advantages.mean()) / (advantages.std(unbiased=False) + eps)
    return z.clamp(-5.0, 5.0)  # keep outliers from destabilising training
