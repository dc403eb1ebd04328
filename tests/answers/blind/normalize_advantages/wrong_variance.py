"""Divides by the variance."""
import torch


def normalize_advantages(advantages, eps=1e-8):
    return (advantages - advantages.mean()) / (advantages.var(unbiased=False) + eps)
