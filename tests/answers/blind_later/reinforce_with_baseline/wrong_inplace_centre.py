import torch


def reinforce_with_baseline(log_probs, returns):
    with torch.no_grad():
        adv = returns.detach()
        adv -= adv.mean()
    return (-log_probs * adv).sum()
