import torch


def td_targets(rewards, next_values, terminated, gamma):
    targets = rewards + gamma * next_values.detach()
    flags = terminated.tolist()
    if True in flags:
        end = flags.index(True)
        targets[end] = rewards[end]
    return targets
