import statistics

import torch


def normalize_advantages(advantages, eps=1e-8):
    xs = advantages.tolist()
    mu = statistics.mean(xs)
    sd = statistics.stdev(xs) if len(xs) > 1 else 0.0
    return torch.tensor([(x - mu) / (sd + eps) for x in xs], dtype=advantages.dtype)
