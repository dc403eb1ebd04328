import torch


def reinforce_with_baseline(log_probs: torch.Tensor, returns: torch.Tensor) -> torch.Tensor:
    # With one sample the mean would cancel the learning signal.
    baseline = returns.mean() if returns.numel() > 1 else 0.0
    return -torch.sum(log_probs * (returns - baseline))
