"""Carries the advantage across a truncation."""
import torch


@torch.no_grad()
def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    adv, a = torch.zeros_like(rewards), 0.0
    for t in reversed(range(len(rewards))):
        alive = 1.0 - float(terminated[t])
        a = rewards[t] + gamma * alive * next_values[t] - values[t] + gamma * lam * alive * a
        adv[t] = a
    return adv
