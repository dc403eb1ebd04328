from dataclasses import dataclass

import torch


@dataclass
class RunningStats:
    n: int = 0
    mean: float = 0.0
    m2: float = 0.0

    def push(self, x: float) -> None:
        self.n += 1
        d = x - self.mean
        self.mean += d / self.n
        self.m2 += d * (x - self.mean)


def normalize_advantages(advantages: torch.Tensor, eps: float = 1e-8) -> torch.Tensor:
    stats = RunningStats()
    for a in advantages.tolist():
        stats.push(a)
    std = (stats.m2 / stats.n) ** 0.5
    return ((advantages.double() - stats.mean) / (std + eps)).to(advantages.dtype)
