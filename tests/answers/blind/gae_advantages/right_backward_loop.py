"""Vectorises the deltas and runs the usual backward loop."""
import torch


@torch.no_grad()
def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    delta = rewards + gamma * next_values * ~terminated - values
    adv = torch.zeros_like(delta)
    carry = 0.0
    for t in reversed(range(len(delta))):
        if terminated[t] or truncated[t]:
            carry = 0.0
        carry = delta[t] + gamma * lam * carry
        adv[t] = carry
    return adv
