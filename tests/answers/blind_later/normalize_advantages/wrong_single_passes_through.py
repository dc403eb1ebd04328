import torch


def normalize_advantages(advantages, eps=1e-8):
    out = advantages.clone()
    if len(out) > 1:
        out = (out - out.mean()) / (out.std() + eps)
    return out
