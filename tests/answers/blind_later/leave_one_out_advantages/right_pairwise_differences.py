import torch


@torch.no_grad()
def leave_one_out_advantages(returns):
    (n,) = returns.shape
    assert n >= 2, "need somebody to compare with"
    return (returns[:, None] - returns[None, :]).sum(1).div_(n - 1)
