"""Bootstraps through terminal steps."""
import torch


def td_targets(rewards, next_values, terminated, gamma):
    return rewards + gamma * next_values.detach()
