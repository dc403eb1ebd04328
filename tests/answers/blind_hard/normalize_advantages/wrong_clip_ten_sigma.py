"""Clips the result to [-10, 10], which changes outliers in large batches."""
import torch
def normalize_advantages(advantages, eps=1e-8):
    return ((advantages - advantages.mean()) / (advantages.std(correction=0) + eps)).clamp(-10, 10)
