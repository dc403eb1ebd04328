"""Takes the gradient of N/2 times the sample variance with torch.func."""
import torch
def _spread(x):
    return (x - x.mean()).square().sum() * len(x) / (2 * (len(x) - 1))
def leave_one_out_advantages(returns):
    return torch.func.grad(_spread)(returns)
