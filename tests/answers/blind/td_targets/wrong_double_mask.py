"""A float64 mask promotes float32 inputs."""
import torch


def td_targets(rewards, next_values, terminated, gamma):
    return rewards + gamma * next_values.detach() * (1.0 - terminated.double())
