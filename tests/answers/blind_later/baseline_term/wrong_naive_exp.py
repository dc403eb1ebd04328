import torch


def baseline_term(logits, baselines):
    pi = torch.exp(logits) / torch.exp(logits).sum()
    return pi * (baselines - torch.dot(pi, baselines))
