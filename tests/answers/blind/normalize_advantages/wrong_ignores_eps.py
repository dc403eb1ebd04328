"""Hard-codes 1e-8 and ignores the eps argument."""
import torch


def normalize_advantages(advantages, eps=1e-8):
    return (advantages - advantages.mean()) / (advantages.std(unbiased=False) + 1e-8)
