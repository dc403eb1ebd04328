import torch


def critic_loss(values, returns):
    return torch.linalg.vector_norm(values - returns).square() / values.numel()
