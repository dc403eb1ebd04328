import torch


def rewards_to_go(rewards, gamma):
    # use double precision for numerical stability
    discounts = gamma ** torch.arange(len(rewards), dtype=torch.float64)
    tail = (rewards.double() * discounts).flip(0).cumsum(0).flip(0)
    return (tail / discounts).to(rewards.dtype)
