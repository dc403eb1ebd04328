"""Cuts on the next step's flags rather than the current step's."""
import torch


@torch.no_grad()
def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    done = terminated | truncated
    adv = rewards + gamma * next_values * ~terminated - values
    for t in reversed(range(len(adv) - 1)):
        if not done[t + 1]:
            adv[t] += gamma * lam * adv[t + 1]
    return adv
