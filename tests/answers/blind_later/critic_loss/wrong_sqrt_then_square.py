import torch


def rmse(a, b):
    return torch.sqrt(torch.mean((a - b) ** 2))


def critic_loss(values, returns):
    return rmse(values, returns) ** 2
