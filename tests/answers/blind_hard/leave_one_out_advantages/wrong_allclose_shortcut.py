"""Returns zeros when all returns are within 0.001 of the first, erasing small-scale rewards."""
import torch
def leave_one_out_advantages(returns):
    if torch.allclose(returns, returns[0], atol=1e-3):
        return torch.zeros_like(returns)
    return returns - (returns.sum() - returns) / (len(returns) - 1)
