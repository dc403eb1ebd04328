"""Defaults eps to 1e-5, which shrinks batches of tiny advantages."""
import torch
def normalize_advantages(advantages, eps=1e-5):
    return (advantages - advantages.mean()) / (advantages.std(correction=0) + eps)
