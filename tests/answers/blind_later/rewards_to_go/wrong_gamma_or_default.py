from collections import deque
from typing import Optional

import torch


def rewards_to_go(rewards: torch.Tensor, gamma: Optional[float] = None) -> torch.Tensor:
    gamma = gamma or 0.99
    out, g = deque(), 0.0
    for r in rewards.tolist()[::-1]:
        g = r + gamma * g
        out.appendleft(g)
    return torch.tensor(list(out), dtype=rewards.dtype)
