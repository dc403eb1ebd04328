"""Returns float32 for a batch of one, whatever the input's dtype."""
import torch
def normalize_advantages(advantages, eps=1e-8):
    if len(advantages) == 1:
        return torch.zeros(1)
    return (advantages - advantages.mean()) / (advantages.std() + eps)
