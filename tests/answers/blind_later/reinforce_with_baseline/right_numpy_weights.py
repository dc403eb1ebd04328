import numpy as np
import torch


def reinforce_with_baseline(log_probs: torch.Tensor, returns: torch.Tensor) -> torch.Tensor:
    if log_probs.shape != returns.shape:
        raise ValueError("log_probs and returns must have the same shape")
    G = np.array(returns.tolist())
    G -= G.mean()
    weights = torch.as_tensor(-G, dtype=log_probs.dtype)
    return torch.inner(weights, log_probs)
