"""Puts eps under the square root, which shrinks small advantages."""
import torch


def normalize_advantages(advantages, eps=1e-8):
    return (advantages - advantages.mean()) / torch.sqrt(advantages.var(unbiased=False) + eps)
