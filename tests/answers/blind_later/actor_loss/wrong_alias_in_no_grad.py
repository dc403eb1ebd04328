import torch


def actor_loss(log_probs, values, returns):
    with torch.no_grad():
        baseline = values
    return -torch.dot(log_probs, returns - baseline)
