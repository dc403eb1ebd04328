"""Adds the squared errors one by one."""
import torch


def critic_loss(values, returns):
    total = 0.0
    for v, g in zip(values, returns):
        total = total + (v - g) ** 2
    print("sum of squares:", total.item())
    return total / len(values)
