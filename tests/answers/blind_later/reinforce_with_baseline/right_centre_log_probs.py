import torch


def reinforce_with_baseline(log_probs, returns):
    # The loss is -N times the covariance of the log-probabilities and the returns.
    x, g = log_probs.double(), returns.double()
    return (-torch.dot(x - x.mean(), g - g.mean())).to(log_probs.dtype)
