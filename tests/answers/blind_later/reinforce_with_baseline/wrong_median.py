import torch


def reinforce_with_baseline(log_probs, returns):
    typical = torch.quantile(returns, 0.5)
    return log_probs @ (typical - returns)
