import math

import torch


def baseline_term(logits, baselines):
    z, b = logits.tolist(), baselines.tolist()
    e = [math.exp(x) for x in z]  # Python floats hold exp(100) easily
    total = math.fsum(e)
    p = [x / total for x in e]
    mean_b = math.fsum(pa * ba for pa, ba in zip(p, b))
    return torch.tensor([pa * (ba - mean_b) for pa, ba in zip(p, b)], dtype=logits.dtype)
