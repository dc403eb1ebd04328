import torch
import torch.nn.functional as F


def critic_loss(values, returns):
    return F.gaussian_nll_loss(values, returns, torch.ones_like(returns))
