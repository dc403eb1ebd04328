import torch


def reinforce_with_baseline(log_probs, returns):
    b = returns.mean()
    terms = [(-lp * (g - b)).item() for lp, g in zip(log_probs, returns)]
    return torch.tensor(sum(terms), dtype=log_probs.dtype, requires_grad=True)
