"""Discounts from the start of the episode rather than from step t."""
import torch


def rewards_to_go(rewards, gamma):
    weights = gamma ** torch.arange(len(rewards), dtype=rewards.dtype)
    return (weights * rewards).flip(0).cumsum(0).flip(0)
