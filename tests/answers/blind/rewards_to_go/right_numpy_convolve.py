"""Convolves the reversed rewards with the powers of gamma in NumPy."""
import numpy as np
import torch


def rewards_to_go(rewards, gamma):
    r = rewards.numpy().astype(np.float64)
    kernel = np.power(float(gamma), np.arange(len(r)))
    g = np.convolve(r[::-1], kernel)[: len(r)][::-1]
    return torch.from_numpy(g.copy()).to(rewards.dtype)
