import numpy as np
import torch


def rewards_to_go(rewards, gamma):
    r = rewards.numpy()
    discounted_r = np.zeros_like(r)
    running_add = 0
    for t in reversed(range(r.size)):
        if r[t] != 0:
            running_add = 0
        running_add = running_add * gamma + r[t]
        discounted_r[t] = running_add
    return torch.from_numpy(discounted_r)
