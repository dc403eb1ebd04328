"""Includes a factor of a half."""
import torch


def critic_loss(values, returns):
    return 0.5 * (values - returns).pow(2).mean()
