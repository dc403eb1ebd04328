import torch


def baseline_term(logits, baselines):
    pi = logits.softmax(0).unsqueeze(0)  # (1, A)
    score = torch.eye(pi.shape[1], dtype=pi.dtype) - pi  # (A, A)
    return torch.mm(pi * baselines, score).squeeze()
