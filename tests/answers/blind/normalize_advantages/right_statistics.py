"""Uses the statistics module on a list."""
import statistics
import torch


def normalize_advantages(advantages, eps=1e-8):
    xs = advantages.tolist()
    mu, sigma = statistics.mean(xs), statistics.pstdev(xs)
    print(f"mean {mu:.3f}, std {sigma:.3f}")
    return advantages.new_tensor([(x - mu) / (sigma + eps) for x in xs])
