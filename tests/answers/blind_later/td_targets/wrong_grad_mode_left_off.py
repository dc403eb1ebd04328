import torch


def td_targets(rewards, next_values, terminated, gamma):
    torch.set_grad_enabled(False)
    return torch.where(terminated, rewards, rewards + gamma * next_values)
