"""A frozen dataclass instance is the loss function."""
import torch
from dataclasses import dataclass
from typing import Callable
@dataclass(frozen=True)
class Reinforce:
    baseline: Callable
    def __call__(self, log_probs, returns):
        return torch.einsum("n,n->", log_probs, self.baseline(returns) - returns)
reinforce_with_baseline = Reinforce(torch.mean)
