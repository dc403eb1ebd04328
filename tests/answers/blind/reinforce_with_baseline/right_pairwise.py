"""Writes each advantage as the mean of its differences from all returns."""
import torch


reinforce_with_baseline = lambda log_probs, returns: log_probs @ (
    returns[None, :] - returns[:, None]
).mean(dim=1)
