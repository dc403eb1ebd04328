"""Calls backward inside the loss, which fills the caller's gradients."""
import torch
import torch.nn.functional as F


def critic_loss(values, returns):
    loss = F.mse_loss(values, returns)
    if loss.requires_grad:
        loss.backward(retain_graph=True)
    return loss
