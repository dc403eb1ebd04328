from dataclasses import dataclass

import torch


@dataclass(frozen=True)
class Batch:
    log_probs: torch.Tensor
    returns: torch.Tensor

    @property
    def advantages(self) -> torch.Tensor:
        return self.returns - self.returns.mean()


def reinforce_with_baseline(log_probs: torch.Tensor, returns: torch.Tensor) -> torch.Tensor:
    batch = Batch(log_probs, returns)
    return torch.einsum("n,n->", batch.log_probs, batch.advantages).neg()
