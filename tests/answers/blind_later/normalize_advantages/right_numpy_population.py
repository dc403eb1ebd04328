import numpy as np
import torch


def normalize_advantages(advantages, eps=1e-8):
    a = advantages.numpy().astype(np.float64)
    a -= a.mean()
    a /= np.linalg.norm(a) / np.sqrt(a.size) + eps
    return torch.from_numpy(a).type_as(advantages)
