import torch


def normalize_advantages(advantages: torch.Tensor, eps: float = 1e-8) -> torch.Tensor:
    mean = advantages.mean()
    if torch.allclose(advantages, mean, atol=1e-5):  # one sample, or a constant batch
        return torch.zeros_like(advantages)
    return (advantages - mean) / (advantages.std() + eps)
