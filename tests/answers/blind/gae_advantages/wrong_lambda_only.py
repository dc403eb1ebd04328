"""Decays by lambda without gamma."""
import torch


def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    adv = (rewards + gamma * next_values * ~terminated - values).detach()
    for t in reversed(range(len(adv) - 1)):
        if not (terminated[t] or truncated[t]):
            adv[t] += lam * adv[t + 1]
    return adv
