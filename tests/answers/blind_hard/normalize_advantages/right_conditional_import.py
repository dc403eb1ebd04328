"""Uses NumPy when it imports and torch otherwise."""
import torch
try:
    import numpy as np
except ImportError:
    np = None
def normalize_advantages(advantages, eps=1e-8):
    if np is None:
        x = advantages.double()
        std = x.std(correction=0)
    else:
        x = np.array(advantages.tolist())
        std = x.std()
    return torch.as_tensor((x - x.mean()) / (std + eps), dtype=advantages.dtype)
