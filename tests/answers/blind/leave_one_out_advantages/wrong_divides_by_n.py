"""Divides the other returns' sum by N."""
import torch


def leave_one_out_advantages(returns):
    return returns - (returns.sum() - returns) / len(returns)
