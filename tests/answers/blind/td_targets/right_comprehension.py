"""Builds the targets from Python lists."""
import torch


def td_targets(rewards, next_values, terminated, gamma):
    rows = zip(rewards.tolist(), next_values.tolist(), terminated.tolist())
    return rewards.new_tensor([r if done else r + gamma * v for r, v, done in rows])
