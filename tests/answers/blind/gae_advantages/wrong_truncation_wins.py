"""Bootstraps when a step is both truncated and terminated."""
import torch


@torch.no_grad()
def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    adv, a = torch.empty_like(rewards), 0.0
    for t in reversed(range(len(rewards))):
        if truncated[t]:
            a = rewards[t] + gamma * next_values[t] - values[t]
        elif terminated[t]:
            a = rewards[t] - values[t]
        else:
            a = rewards[t] + gamma * next_values[t] - values[t] + gamma * lam * a
        adv[t] = a
    return adv
