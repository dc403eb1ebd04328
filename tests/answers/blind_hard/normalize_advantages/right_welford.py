"""Uses Welford's running sample variance in Python floats."""
import torch
def normalize_advantages(advantages, eps=1e-8):
    xs, mean, m2 = advantages.tolist(), 0.0, 0.0
    for n, x in enumerate(xs, 1):
        delta = x - mean
        mean += delta / n
        m2 += delta * (x - mean)
    std = (m2 / max(len(xs) - 1, 1)) ** 0.5
    return advantages.new_tensor([(x - mean) / (std + eps) for x in xs])
