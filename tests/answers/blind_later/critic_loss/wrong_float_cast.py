import torch
import torch.nn.functional as F


def critic_loss(values: torch.Tensor, returns: torch.Tensor) -> torch.Tensor:
    """Mean squared error, with both inputs brought to a common type."""
    return F.mse_loss(values.float().flatten(), returns.float().flatten())
