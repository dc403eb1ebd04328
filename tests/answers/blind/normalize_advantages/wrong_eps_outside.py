"""Adds eps after dividing, so equal entries give NaN."""
import torch


def normalize_advantages(advantages, eps=1e-8):
    return (advantages - advantages.mean()) / advantages.std(unbiased=False) + eps
