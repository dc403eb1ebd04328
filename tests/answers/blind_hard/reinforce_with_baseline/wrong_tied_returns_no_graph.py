"""Returns a fresh zero when all returns are equal, so no gradient reaches log_probs."""
import torch
def reinforce_with_baseline(log_probs, returns):
    if len(returns) > 1 and returns.max() == returns.min():
        return log_probs.new_zeros(()).requires_grad_()
    return -(log_probs * (returns - returns.mean())).sum()
