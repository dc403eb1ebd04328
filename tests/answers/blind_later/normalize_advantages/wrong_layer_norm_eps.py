import torch.nn.functional as F


def normalize_advantages(advantages, eps=1e-8):
    return F.layer_norm(advantages, advantages.shape, eps=eps)
