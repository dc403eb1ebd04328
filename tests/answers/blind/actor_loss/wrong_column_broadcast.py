"""A column of values broadcasts the advantages to N by N."""
import torch


def actor_loss(log_probs, values, returns):
    return -(log_probs * (returns - values.detach().view(-1, 1))).sum()
