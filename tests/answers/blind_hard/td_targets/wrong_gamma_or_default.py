"""Replaces a gamma of zero with 0.99."""
import torch
def td_targets(rewards, next_values, terminated, gamma):
    gamma = gamma or 0.99
    return rewards + gamma * next_values.detach() * ~terminated
