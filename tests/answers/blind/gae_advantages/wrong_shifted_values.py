"""Bootstraps from the following row's value, which belongs to a new episode after truncation."""
import torch


@torch.no_grad()
def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    following = torch.cat([values[1:], next_values[-1:]])
    adv = rewards + gamma * following * ~terminated - values
    for t in reversed(range(len(adv) - 1)):
        adv[t] += gamma * lam * adv[t + 1] * ~(terminated[t] | truncated[t])
    return adv
