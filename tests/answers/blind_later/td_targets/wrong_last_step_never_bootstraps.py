import torch


def td_targets(rewards, next_values, terminated, gamma):
    done = terminated.clone()
    done[-1] = True  # nothing comes after the end of the batch
    return rewards + gamma * next_values.detach().masked_fill(done, 0)
