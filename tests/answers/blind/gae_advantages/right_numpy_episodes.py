"""Splits into episodes in NumPy and discounts each one."""
import itertools
import numpy as np
import torch


def discounted(xs, factor):
    return list(itertools.accumulate(xs[::-1], lambda a, x: x + factor * a))[::-1]


def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    r, v, nv = (x.detach().double().numpy() for x in (rewards, values, next_values))
    delta = r + np.where(terminated.numpy(), 0.0, gamma * nv) - v
    cuts = np.flatnonzero((terminated | truncated).numpy()) + 1
    adv = [a for episode in np.split(delta, cuts) for a in discounted(episode, gamma * lam)]
    return torch.tensor(adv, dtype=rewards.dtype)
