import torch


def rewards_to_go(rewards, gamma):
    running = torch.zeros((), dtype=rewards.dtype)
    out = []
    for r in rewards.flip(0):
        running *= gamma
        running += r
        out.insert(0, running)
    return torch.stack(out)
