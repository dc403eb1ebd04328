"""Gets the mean and variance from a fresh Welford accumulator."""
import math
import torch


class Welford:
    def __init__(self):
        self.n, self.mean, self.m2 = 0, 0.0, 0.0

    def push(self, x):
        self.n += 1
        d = x - self.mean
        self.mean += d / self.n
        self.m2 += d * (x - self.mean)


def normalize_advantages(advantages, eps=1e-8):
    stats = Welford()
    for x in advantages.tolist():
        stats.push(x)
    std = math.sqrt(stats.m2 / stats.n)
    return ((advantages.double() - stats.mean) / (std + eps)).to(advantages.dtype)
