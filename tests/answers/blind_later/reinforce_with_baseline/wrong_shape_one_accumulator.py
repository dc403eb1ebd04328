import torch


def reinforce_with_baseline(log_probs, returns):
    loss = log_probs.new_zeros(1)
    b = sum(returns) / len(returns)
    for i in range(len(returns)):
        loss = loss - log_probs[i] * (returns[i] - b)
    return loss
