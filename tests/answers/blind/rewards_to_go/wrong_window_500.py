"""Looks at most 500 steps ahead, the length of a CartPole episode."""
import torch


MAX_STEPS = 500


def rewards_to_go(rewards, gamma):
    discounts = gamma ** torch.arange(MAX_STEPS, dtype=rewards.dtype)
    out = torch.empty_like(rewards)
    for t in range(len(rewards)):
        window = rewards[t:t + MAX_STEPS]
        out[t] = (window * discounts[:len(window)]).sum()
    return out
