import torch


def actor_loss(log_probs, values, returns):
    adv = (returns - values).detach()
    adv = adv - adv.mean()  # subtract the baseline, as in exercise 3
    return -torch.einsum("i,i", log_probs, adv)
