"""Squares the mean error instead of averaging the squares."""
import torch


def critic_loss(values, returns):
    return torch.mean(values - returns) ** 2
