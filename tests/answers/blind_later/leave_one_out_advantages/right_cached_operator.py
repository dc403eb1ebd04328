from functools import lru_cache

import torch


@lru_cache(maxsize=8)
def _operator(n: int, dtype: torch.dtype) -> torch.Tensor:
    return torch.full((n, n), -1.0 / (n - 1), dtype=dtype).fill_diagonal_(1.0)


def leave_one_out_advantages(returns: torch.Tensor) -> torch.Tensor:
    return torch.mv(_operator(len(returns), returns.dtype), returns)
