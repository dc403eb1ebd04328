"""Subtracts the mean of all N returns."""
import torch


def leave_one_out_advantages(returns):
    return returns - returns.mean()
