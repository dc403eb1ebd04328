import numpy as np
import torch


def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    r, v, nv = (x.detach().double().numpy() for x in (rewards, values, next_values))
    term, trunc = terminated.numpy(), truncated.numpy()
    delta = r + gamma * nv * ~term - v
    ends = np.append(np.flatnonzero(term | trunc), len(r) - 1)
    adv = np.empty_like(delta)
    for t in range(len(r)):
        end = ends[np.searchsorted(ends, t)]
        adv[t] = delta[t : end + 1] @ (gamma * lam) ** np.arange(end + 1 - t)
    return torch.tensor(adv, dtype=rewards.dtype)
