import torch


def actor_loss(log_probs, values, returns):
    adv = returns.view(-1, 1) - values.detach().view(-1, 1)
    return torch.sum(-log_probs * adv)
