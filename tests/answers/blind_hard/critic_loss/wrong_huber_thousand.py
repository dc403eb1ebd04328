"""Doubles a Huber loss with delta 1,000, which turns linear for the largest errors."""
import torch
def critic_loss(values, returns):
    return 2 * torch.nn.functional.huber_loss(values, returns, delta=1000.0)
