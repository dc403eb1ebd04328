"""Sums pairwise baseline differences in Python doubles, where exp(100) fits."""
import math
import torch


def baseline_term(logits, baselines):
    e = [math.exp(z) for z in logits.tolist()]
    total = sum(e)
    p = [x / total for x in e]
    b = baselines.tolist()
    return logits.new_tensor([
        sum(pj * pa * (bj - ba) for pa, ba in zip(p, b)) for pj, bj in zip(p, b)
    ])
