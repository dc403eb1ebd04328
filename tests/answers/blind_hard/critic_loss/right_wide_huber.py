"""Doubles a Huber loss whose quadratic zone covers every allowed error."""
import torch
def critic_loss(values, returns):
    return 2 * torch.nn.functional.huber_loss(values, returns, delta=1e4)
