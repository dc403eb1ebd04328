import torch


def td_targets(rewards, next_values, terminated, gamma):
    assert terminated.dtype == torch.bool
    targets = rewards.clone()
    alive = terminated.logical_not()
    targets[alive] += gamma * next_values.data[alive]
    return targets
