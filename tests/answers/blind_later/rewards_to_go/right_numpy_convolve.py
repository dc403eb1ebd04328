import numpy as np
import torch


def rewards_to_go(rewards, gamma):
    r = rewards.cpu().numpy().astype(np.float64)
    T = r.shape[0]
    kernel = float(gamma) ** np.arange(T)
    G = np.convolve(r[::-1], kernel)[:T][::-1].copy()
    print("episode length", T, "return", G[0])
    return torch.from_numpy(G).to(rewards.dtype)
