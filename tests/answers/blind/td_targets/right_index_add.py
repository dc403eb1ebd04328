"""Adds the bootstrap only at the indices still running."""
import torch


def td_targets(rewards, next_values, terminated, gamma):
    alive = torch.nonzero(torch.logical_not(terminated)).flatten()
    print(len(alive), "steps bootstrap")
    return rewards.index_add(0, alive, gamma * next_values.data[alive])
