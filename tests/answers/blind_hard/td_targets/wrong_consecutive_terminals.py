"""Treats a run of terminal flags as one, so later steps in the run bootstrap."""
import torch
def td_targets(rewards, next_values, terminated, gamma):
    ends = terminated.clone()
    ends[1:] &= ~terminated[:-1]
    return rewards + gamma * next_values.detach() * ~ends
