"""Adds the bootstrap at the live indices only."""
import torch
def td_targets(rewards, next_values, terminated, gamma):
    live = (~terminated).nonzero().flatten()
    return rewards.index_add(0, live, next_values.detach()[live], alpha=gamma)
