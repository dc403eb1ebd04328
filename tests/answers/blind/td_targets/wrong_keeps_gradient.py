"""The targets carry the gradient of next_values."""
import torch


def td_targets(rewards, next_values, terminated, gamma):
    return rewards + gamma * next_values * (~terminated)
