import functools
import operator

import torch


def critic_loss(values: torch.Tensor, returns: torch.Tensor) -> torch.Tensor:
    assert len(values) == len(returns) > 0
    squares = ((v - g) * (v - g) for v, g in zip(values.double(), returns.tolist()))
    return (functools.reduce(operator.add, squares) / len(values)).type_as(values)
