"""Treats truncation as termination in the delta."""
import torch


@torch.no_grad()
def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    alive = ~(terminated | truncated)
    adv = rewards + gamma * next_values * alive - values
    for t in range(len(adv) - 2, -1, -1):
        adv[t] += gamma * lam * adv[t + 1] * alive[t]
    return adv
