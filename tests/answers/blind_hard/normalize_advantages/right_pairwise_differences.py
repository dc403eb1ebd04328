"""Gets the centred values and the deviation from pairwise differences."""
import torch
def normalize_advantages(advantages, eps=1e-8):
    x = advantages.double()
    gaps = x[:, None] - x[None]
    return (gaps.mean(1) / ((gaps.square().mean() / 2).sqrt() + eps)).to(advantages.dtype)
