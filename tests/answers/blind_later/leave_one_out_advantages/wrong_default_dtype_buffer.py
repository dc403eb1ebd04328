import torch


def leave_one_out_advantages(returns: torch.Tensor) -> torch.Tensor:
    out = torch.empty(returns.shape)
    for i in range(len(returns)):
        out[i] = returns[i] - torch.cat([returns[:i], returns[i + 1 :]]).mean()
    return out
