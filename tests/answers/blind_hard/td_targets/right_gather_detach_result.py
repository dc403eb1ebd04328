"""Gathers from two candidates and detaches its own result in place."""
import torch
def td_targets(rewards, next_values, terminated, gamma):
    options = torch.stack([rewards + gamma * next_values, rewards], 1)
    return options.gather(1, terminated.long()[:, None]).flatten().clone().detach_()
