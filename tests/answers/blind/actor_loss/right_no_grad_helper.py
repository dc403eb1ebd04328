"""A decorated helper computes the advantages without gradient."""
import torch


@torch.no_grad()
def advantage(values, returns):
    return returns - values


def actor_loss(log_probs, values, returns):
    return torch.einsum("n,n->", log_probs, advantage(values, returns)).neg()
