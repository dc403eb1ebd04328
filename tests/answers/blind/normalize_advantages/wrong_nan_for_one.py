"""The unguarded sample deviation gives NaN for N = 1."""
import torch


def normalize_advantages(advantages, eps=1e-8):
    return (advantages - advantages.mean()) / (advantages.std() + eps)
