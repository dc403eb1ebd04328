"""Uses nll_loss as a weighted sum and warns about a batch of one."""
import torch
import warnings
def reinforce_with_baseline(log_probs, returns):
    n = len(returns)
    if n == 1:
        warnings.warn("one episode gives no learning signal")
    weighted = log_probs * (returns - returns.mean())
    return torch.nn.functional.nll_loss(weighted[:, None], torch.zeros(n, dtype=torch.long), reduction="sum")
