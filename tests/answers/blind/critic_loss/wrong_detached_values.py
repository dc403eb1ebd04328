"""Detaches the values as the actor's loss does."""
import torch


def critic_loss(values, returns):
    return ((returns - values.detach()) ** 2).mean()
