"""Multiplies by the inverted mask under a no_grad decorator."""
import torch


@torch.no_grad()
def td_targets(rewards, next_values, terminated, gamma):
    return rewards + gamma * next_values * ~terminated
