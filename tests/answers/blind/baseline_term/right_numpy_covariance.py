"""Applies the softmax covariance matrix in NumPy doubles."""
import numpy as np
import torch


def baseline_term(logits, baselines):
    z = logits.double().numpy()
    p = np.exp(z - z.max())
    p /= p.sum()
    cov = np.diag(p) - np.outer(p, p)
    return torch.as_tensor(cov @ baselines.detach().double().numpy(), dtype=logits.dtype)
