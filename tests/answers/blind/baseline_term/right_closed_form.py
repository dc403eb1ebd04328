"""Uses the closed form pi times (b minus its expectation)."""
import torch


def baseline_term(logits, baselines):
    pi = logits.softmax(-1)
    return pi * (baselines - torch.dot(pi, baselines))
