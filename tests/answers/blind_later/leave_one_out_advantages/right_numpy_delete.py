import numpy as np
import torch


def leave_one_out_advantages(returns):
    g = returns.numpy()
    adv = [g[i] - np.delete(g, i).mean() for i in range(len(g))]
    return torch.tensor(adv, dtype=returns.dtype)
