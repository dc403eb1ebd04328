"""Adds the error's population variance to its squared mean."""
import torch


def critic_loss(values, returns):
    err = values - returns
    return err.var(unbiased=False) + err.mean().square()
