import torch


def critic_loss(values, returns):
    advantage = returns - values.detach()
    error = returns - values
    return torch.dot(advantage, error) / len(values)
