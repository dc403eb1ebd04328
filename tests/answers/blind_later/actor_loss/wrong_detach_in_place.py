import torch


def actor_loss(log_probs: torch.Tensor, values: torch.Tensor, returns: torch.Tensor) -> torch.Tensor:
    advantages = returns - values.detach_()
    return -(log_probs * advantages).sum()
