import torch


def baseline_term(logits, baselines):
    pi = logits.softmax(0)
    score = torch.eye(len(pi), dtype=pi.dtype) - pi  # row a is grad log pi(a)
    return score @ (pi * baselines)
