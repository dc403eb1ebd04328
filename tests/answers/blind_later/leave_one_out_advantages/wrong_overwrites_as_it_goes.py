import torch


def leave_one_out_advantages(returns):
    g = returns.tolist()
    for i in range(len(g)):
        rest = g[:i] + g[i + 1 :]
        g[i] -= sum(rest) / len(rest)
    return torch.tensor(g, dtype=returns.dtype)
