"""Cuts the trace where exactly one flag is set, so it leaks when both are."""
import torch
def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    delta = (rewards + gamma * next_values * ~terminated - values).detach()
    cut = terminated ^ truncated
    for t in range(len(delta) - 2, -1, -1):
        if not cut[t]:
            delta[t] += gamma * lam * delta[t + 1]
    return delta
