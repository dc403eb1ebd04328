"""Zeroes terminal entries through a detached alias, changing the caller's next_values."""
import torch
def td_targets(rewards, next_values, terminated, gamma):
    bootstrap = next_values.detach()
    bootstrap[terminated] = 0
    return rewards + gamma * bootstrap
