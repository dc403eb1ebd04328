"""Multiplies by a discount matrix cached by length, gamma and dtype."""
import torch
import functools
@functools.lru_cache(maxsize=4)
def _matrix(n, gamma, dtype):
    t = torch.arange(n, dtype=torch.float64)
    return (gamma ** (t[None] - t[:, None]).clamp(min=0)).triu().to(dtype)
def rewards_to_go(rewards, gamma):
    return _matrix(len(rewards), gamma, rewards.dtype) @ rewards
