import numpy as np
import torch


def td_targets(rewards, next_values, terminated, gamma):
    r, v, done = (x.detach().cpu().numpy() for x in (rewards, next_values, terminated))
    print(done.sum(), "terminal steps out of", len(done))
    return torch.as_tensor(np.where(done, r, r + gamma * v), dtype=rewards.dtype)
