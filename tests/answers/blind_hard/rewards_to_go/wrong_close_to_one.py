"""Treats every gamma within 0.001 of one as undiscounted."""
import torch
def rewards_to_go(rewards, gamma):
    if abs(1 - gamma) < 1e-3:
        return rewards.flip(0).cumsum(0).flip(0)
    out = rewards.tolist()
    for t in range(len(out) - 2, -1, -1):
        out[t] += gamma * out[t + 1]
    return rewards.new_tensor(out)
