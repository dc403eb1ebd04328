"""Averages the means of chunks of 512, overweighting a short last chunk."""
import torch
def critic_loss(values, returns):
    return torch.stack([c.square().mean() for c in (values - returns).split(512)]).mean()
