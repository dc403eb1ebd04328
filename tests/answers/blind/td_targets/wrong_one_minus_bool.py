"""Subtracts a bool tensor from 1, which raises."""
import torch


def td_targets(rewards, next_values, terminated, gamma):
    return (rewards + gamma * (1 - terminated) * next_values).detach()
