"""Bootstraps when both flags are set."""
import torch
def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    delta = (rewards + gamma * next_values * (~terminated | truncated) - values).detach()
    for t in range(len(delta) - 2, -1, -1):
        if not (terminated[t] or truncated[t]):
            delta[t] += gamma * lam * delta[t + 1]
    return delta
