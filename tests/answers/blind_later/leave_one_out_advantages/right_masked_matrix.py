import torch


def leave_one_out_advantages(returns: torch.Tensor) -> torch.Tensor:
    n = returns.size(0)
    others = returns.expand(n, n)[~torch.eye(n, dtype=torch.bool)].view(n, n - 1)
    return returns - others.mean(dim=1)
