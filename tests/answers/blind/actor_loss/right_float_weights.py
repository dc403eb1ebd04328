"""Loops with the advantages as Python floats."""
import torch


def actor_loss(log_probs, values, returns):
    terms = []
    for i in range(len(log_probs)):
        terms.append(log_probs[i] * (values[i].item() - returns[i].item()))
    return torch.stack(terms).sum()
