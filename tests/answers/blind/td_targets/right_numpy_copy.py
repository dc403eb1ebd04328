"""Zeroes the terminal values in a NumPy copy."""
import torch


def td_targets(rewards, next_values, terminated, gamma):
    v = next_values.detach().numpy().copy()
    v[terminated.numpy()] = 0
    return torch.as_tensor(rewards.numpy() + gamma * v, dtype=rewards.dtype)
