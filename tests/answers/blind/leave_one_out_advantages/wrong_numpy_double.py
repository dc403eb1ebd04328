"""Always returns float64 from a NumPy round trip."""
import numpy as np
import torch


def leave_one_out_advantages(returns):
    g = np.array(returns.tolist())
    return torch.from_numpy(g - (g.sum() - g) / (len(g) - 1))
