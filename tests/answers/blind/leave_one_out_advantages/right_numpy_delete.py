"""Uses numpy.delete for each entry."""
import numpy as np
import torch


def leave_one_out_advantages(returns):
    g = returns.numpy()
    baselines = np.array([np.delete(g, i).mean() for i in range(g.size)])
    return torch.from_numpy(g - baselines).type_as(returns)
