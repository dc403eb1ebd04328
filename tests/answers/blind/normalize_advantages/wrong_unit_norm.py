"""Scales to unit length rather than unit deviation."""
import torch


def normalize_advantages(advantages, eps=1e-8):
    centred = advantages - advantages.mean()
    return centred / (centred.norm() + eps)
