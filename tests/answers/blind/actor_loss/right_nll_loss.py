"""Passes NumPy-weighted log-probabilities through nll_loss with a sum."""
import torch
import torch.nn.functional as F


def actor_loss(log_probs, values, returns):
    adv = torch.from_numpy(returns.numpy() - values.detach().numpy())
    weighted = (log_probs * adv).unsqueeze(1)
    return F.nll_loss(weighted, torch.zeros(len(adv), dtype=torch.long), reduction="sum")
