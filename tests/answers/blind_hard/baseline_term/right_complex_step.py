"""Differentiates the expected baseline by the complex-step method in NumPy."""
import torch
import numpy as np
STEP = 1e-30
def baseline_term(logits, baselines):
    z = np.array(logits.tolist())
    weights = np.exp(z - z.max() + 1j * STEP * np.eye(len(z)))
    expected = (weights @ np.array(baselines.tolist())) / weights.sum(1)
    return torch.tensor(expected.imag / STEP, dtype=logits.dtype)
