import torch


def actor_loss(log_probs: torch.Tensor, values: torch.Tensor, returns: torch.Tensor) -> torch.Tensor:
    assert log_probs.shape == values.shape == returns.shape
    with torch.no_grad():
        weights = torch.sub(values, returns)
    return torch.linalg.vecdot(log_probs, weights)
