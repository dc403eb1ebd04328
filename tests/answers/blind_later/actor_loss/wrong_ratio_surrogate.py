import torch


def actor_loss(log_probs, values, returns):
    ratio = torch.exp(log_probs - log_probs.detach())
    return -(ratio * (returns - values.detach())).sum()
