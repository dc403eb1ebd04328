"""Masks negative powers by multiplication, so small gamma or long episodes give NaN."""
import torch


def rewards_to_go(rewards, gamma):
    t = torch.arange(len(rewards), dtype=rewards.dtype)
    lag = t[None, :] - t[:, None]
    return ((gamma ** lag) * (lag >= 0)) @ rewards
