"""Uses the population standard deviation."""
import torch


def normalize_advantages(advantages, eps=1e-8):
    return (advantages - advantages.mean()) / (advantages.std(correction=0) + eps)
