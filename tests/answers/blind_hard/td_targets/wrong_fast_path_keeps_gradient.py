"""Forgets to detach on the path where nothing terminated."""
import torch
def td_targets(rewards, next_values, terminated, gamma):
    if not terminated.any():
        return rewards + gamma * next_values
    return torch.where(terminated, rewards, rewards + gamma * next_values.detach())
