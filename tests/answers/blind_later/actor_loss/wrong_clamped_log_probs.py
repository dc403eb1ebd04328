import math

import torch


def actor_loss(log_probs: torch.Tensor, values: torch.Tensor, returns: torch.Tensor) -> torch.Tensor:
    safe_log_probs = log_probs.clamp_min(math.log(1e-8))  # guard against log(0)
    return -(safe_log_probs * (returns - values.detach())).sum()
