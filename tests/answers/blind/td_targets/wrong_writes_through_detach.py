"""Zeroes the caller's next_values through a detached alias."""
import torch


def td_targets(rewards, next_values, terminated, gamma):
    v = next_values.detach()
    v[terminated] = 0.0
    return rewards + gamma * v
