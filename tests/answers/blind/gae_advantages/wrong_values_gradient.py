"""Detaches next_values but keeps the gradient of values."""
import torch


def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    delta = rewards + gamma * next_values.detach() * ~terminated - values
    out, a = [], 0.0
    for t in reversed(range(len(delta))):
        a = delta[t] + (0.0 if terminated[t] or truncated[t] else gamma * lam * a)
        out.append(a)
    return torch.stack(out[::-1])
