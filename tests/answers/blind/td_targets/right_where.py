"""Selects with torch.where and detaches."""
import torch


def td_targets(rewards, next_values, terminated, gamma):
    return torch.where(terminated, rewards, rewards + gamma * next_values).detach()
