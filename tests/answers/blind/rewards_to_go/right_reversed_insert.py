"""Walks backwards over Python floats and inserts each return at the front."""
import torch


def rewards_to_go(rewards, gamma):
    out, g = [], 0.0
    for r in reversed(rewards.tolist()):
        g = r + gamma * g
        out.insert(0, g)
    return torch.tensor(out, dtype=rewards.dtype)
