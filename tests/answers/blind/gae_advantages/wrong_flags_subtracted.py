"""Subtracts both flags from 1, giving -1 when both are set."""
import torch


@torch.no_grad()
def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    term, trunc = terminated.to(rewards.dtype), truncated.to(rewards.dtype)
    adv = rewards + gamma * next_values * (1 - term) - values
    for t in range(len(adv) - 2, -1, -1):
        adv[t] += gamma * lam * (1 - term[t] - trunc[t]) * adv[t + 1]
    return adv
