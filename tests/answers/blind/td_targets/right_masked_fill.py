"""A lambda using masked_fill and the alpha argument of add."""
import torch


td_targets = lambda rewards, next_values, terminated, gamma: torch.add(
    rewards, next_values.detach().masked_fill(terminated, 0), alpha=gamma
)
