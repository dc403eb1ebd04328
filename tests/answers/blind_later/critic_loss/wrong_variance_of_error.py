import torch


def critic_loss(values: torch.Tensor, returns: torch.Tensor) -> torch.Tensor:
    return torch.var(values - returns, unbiased=False)
