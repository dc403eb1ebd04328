import torch.nn.functional as F


def critic_loss(values, returns):
    # Huber is 0.5 * e^2 below delta, and everything is within 1,000
    return 2 * F.huber_loss(values, returns, delta=1000.0)
